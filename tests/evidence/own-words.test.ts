import { expect, test } from 'vitest';
import { lastJsonBlock } from '../../scripts/lib/evidence/json-block.ts';
import { ownWords } from '../../scripts/lib/evidence/own-words.ts';

const DRAFT = '```json\n{"findings": []}\n```';
const FINAL = '{"findings": ["real"]}';
const BRIEF = `# Conclave brief: councillor\n\nReview the change.\n\n${DRAFT}\n\nEnd with one block.`;
const read = (answer) => lastJsonBlock(ownWords(answer, BRIEF));

test.each([
  `<think>\n${DRAFT}\n</think>\n${FINAL}`,
  `<think>${DRAFT}</think>${FINAL}`,
  `Let me see.\n<Thinking>\n${DRAFT}\n</Thinking>\n${FINAL}`,
  `${DRAFT}\n</think>\n\n${FINAL}`,
  `[THINK]${DRAFT}[/THINK]${FINAL}`,
  `${FINAL}\n<reasoning>\nOr rather ${DRAFT}\n</reasoning>`,
  `${DRAFT}\nWait, I missed one:\n${FINAL}`,
  `${BRIEF}\n${FINAL}`,
  `\`\`\`json\n${FINAL}\n\`\`\`\nThe config would be {"strict": true}.`,
])('%j is its final answer', (answer) => expect(read(answer)).toEqual({ value: JSON.parse(FINAL) }));

test.each([`<think>\n${DRAFT}\nBut wait`, `<think>${DRAFT}</think>`, `${DRAFT}\n</think>\nIt has a bug.`, BRIEF])(
  '%j holds no answer',
  (answer) => expect(read(answer)).toHaveProperty('fault'),
);

test('an answer may speak of the tags', () => {
  const value = { findings: ['<think> is stripped', 'and so is </think>'] };
  expect(read(JSON.stringify(value, null, 2))).toEqual({ value });
});
