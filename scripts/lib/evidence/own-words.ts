// What a model itself answered. Every answer is read through this: a draft or an echo must never pass for it.

/** Fewer lines than this may match by chance. */
const LEAST_ECHO = 3;

// A tag counts only at the start or end of a line, so that an answer can speak of these tags.
const THINKING = '(?:think(?:ing)?|thoughts?|reasoning|scratchpad)';
const THOUGHT = new RegExp(`^[ \\t]*[<[◁](${THINKING})[>\\]▷][^]*?(?:[<[◁]/\\1[>\\]▷]|$(?![^]))`, 'gim');
const THOUGHT_END = new RegExp(`^[ \\t]*</${THINKING}>|</${THINKING}>(?=[ \\t]*(?:$|\\{|\`{3}))`, 'im');

export const ownWords = (answer: string, brief: string): string => withoutThinking(withoutEcho(answer, brief));

/** Thinking that never ends holds no answer. Some servers put the opening tag in the prompt, so only its end shows. */
function withoutThinking(text: string): string {
  const rest = text.replace(THOUGHT, '\n');
  const end = THOUGHT_END.exec(rest);
  return end ? rest.slice(end.index + end[0].length) : rest;
}

/**
 * The answer without the brief, for CLIs that print their prompt. Only a run of lines from the brief's start or to its
 * end is an echo: its middle holds the seat's own earlier answers, which the seat may well repeat.
 */
function withoutEcho(answer: string, brief: string): string {
  const prompt = brief.split('\n').flatMap((line) => line.trim() || []);
  const fromStart = withoutRun(answer.split('\n'), prompt);
  return withoutRun(fromStart.reverse(), prompt.reverse(), true).reverse().join('\n');
}

/** A question may take sides itself. Its one-word lines stay, since they may be options, and so answers. */
export function withoutQuestion(answer: string, question: string): string {
  const asked = new Set(question.split('\n').flatMap((line) => (/\S \S/.test(line) ? line.trim() : [])));
  return answer
    .split('\n')
    .filter((line) => !asked.has(line.trim()))
    .join('\n');
}

/** Whether a part of an answer also stands in the brief, however it is spaced. */
export function repeatsFrom(brief: string): (part: string) => boolean {
  const whole = squeezed(brief);
  return (part) => whole.includes(squeezed(part));
}

const squeezed = (text: string): string => text.replace(/[\s>]+/g, '');

function withoutRun(lines: string[], prompt: string[], wordsOnly = false): string[] {
  const kept: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const { end, matched } = runAt(lines, at, prompt);
    // A ballot ends on the same brace and fence as the brief's sample does.
    const telling = prompt.slice(0, matched).filter((line) => !wordsOnly || /^[^"{}[\]`].*\w \w/.test(line));
    const isEcho = matched > 0 && (matched === prompt.length || telling.length >= LEAST_ECHO);
    const next = Math.max(end, at + 1);
    if (!isEcho) for (const line of lines.slice(at, next)) kept.push(line);
    at = next;
  }
  return kept;
}

/** An echoed line may have a prefix, such as `> ` or a time, which is then all that a blank line holds. */
function runAt(lines: string[], start: number, prompt: string[]): { end: number; matched: number } {
  const prefix = (lines[start]?.trim() ?? '').slice(0, -(prompt[0] ?? '').length);
  let matched = 0;
  let end = start;
  for (; end < lines.length && matched < prompt.length; end++) {
    const line = lines[end]?.trim() ?? '';
    if (line.endsWith(prompt[matched] ?? '')) matched++;
    else if (matched === 0 || line.length > prefix.length) break;
  }
  return { end, matched };
}
