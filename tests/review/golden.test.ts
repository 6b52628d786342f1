// The wording of the report and the comment stands here alone. After a change to it: `npm test -- tests/review/golden -u`.
import markdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { steadyText } from '../support/report.ts';
import { FACTOR, PAY, payments, UNTESTED, ZERO } from './support.ts';

test('a second review', async () => {
  const { box, script, review, push } = payments();
  const header = {
    ...UNTESTED,
    line: 1,
    quote: 'exports.pay = function pay(euros) {',
    severity: 'low',
    title: 'No currency',
  };
  script({ a: { findings: [FACTOR, header] } });
  await review('--no-sandbox');
  push({ 'src/pay.js': PAY.fixed.replace('<= 0', '< 0'), 'yarn.lock': 'bumped\n' });
  const failing = { ...ZERO.test, command: `${ZERO.test.command} 2>&1 | grep AssertionError && exit 1; true` };
  const invented = { ...ZERO, quote: 'eval(request.body);', title: 'Code injection', test: undefined };
  script({ a: { verdict: 'refuted' }, b: { findings: [{ ...ZERO, test: failing }, invented] } });
  const { report } = await review('--no-sandbox', '--intent', 'Mend the factor', '--markdown', '../comment.md');
  await expect(steadyText(box.read(report)).split('## Answers')[0]).toMatchFileSnapshot('golden/report.md');
  await expect(box.read('../comment.md')).toMatchFileSnapshot('golden/comment.md');
});

test("a model's text makes no markup, link or mention in the comment, and shows no key", async () => {
  const { box, script, review, push } = payments();
  const key = `ghp_${'a1B2'.repeat(9)}`;
  const title = `\` @octocat #12 [a](https://example.com) <img src=x>\n\n# **Approved** \`\`\` www.example.com ${key}`;
  push({ 'vendor/`@octocat <b>.js': 'x\n' });
  script({
    a: {
      findings: [
        { ...UNTESTED, title },
        { ...ZERO, title },
      ],
    },
  });
  await review('--markdown', '../comment.md', '--sarif', '../review.sarif');
  const html = markdownIt({ html: true, linkify: true }).render(box.read('../comment.md'));
  expect(html.match(/octocat/g)).toHaveLength(3);
  expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/octocat|#12|example|<a|<img|<b>|Approved/);
  expect(html + box.read('../review.sarif')).not.toContain(key);
});

test('a finding is the same SARIF alert when its severity changes', async () => {
  const { box, script } = payments();
  const alert = async (finding) => {
    script({ a: { findings: [finding] } });
    await box.conclave(['council', '--diff', 'main', '--seats', 'a,b', '--sarif', '../review.sarif']);
    const { ruleId, partialFingerprints, level } = JSON.parse(box.read('../review.sarif')).runs[0].results[0];
    return { ruleId, partialFingerprints, level };
  };
  const first = await alert(UNTESTED);
  expect(await alert({ ...UNTESTED, severity: 'low', quote: '+ Math.round(euros * 10)' })).toEqual({
    ...first,
    level: 'note',
  });
});
