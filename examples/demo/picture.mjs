// Draws the README's picture: npm run demo 2>&1 | node examples/demo/picture.mjs > docs/demo.svg
import { readFileSync } from 'node:fs';

const [GREY, WHITE, RED, GREEN] = ['#9da7b3', '#f0f6fc', '#ff7b72', '#56d364'];
const [COLUMNS, CHARACTER, ROW, MARGIN] = [116, 7.8, 19, 16];

/** The lines that are shown, word for word, and their colours. */
const SHOWN = [
  [/^No model is called/, GREY],
  [/^\$ conclave/, WHITE],
  [/^Try \d|^- `.*` not found/, RED],
  [/^# /, GREEN],
  [/^- \*\*(Reproducer|Suite)|^Round \d|^## Caught/, GREY],
];

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const wrapped = (line) => line.match(new RegExp(`\\S.{0,${COLUMNS - 1}}(?= |$)`, 'g'));

const rows = readFileSync(0, 'utf8')
  .split('\n')
  .flatMap((line) => {
    const colour = SHOWN.find(([pattern]) => pattern.test(line))?.[1];
    if (!colour) return [];
    return [...(line.startsWith('$') ? [''] : []), ...wrapped(line)].map((text) => ({ text, colour }));
  });
const width = Math.ceil(COLUMNS * CHARACTER) + 2 * MARGIN;
const height = rows.length * ROW + 2 * MARGIN;
const texts = rows.flatMap(({ text, colour }, at) =>
  text ? [`<text x="${MARGIN}" y="${MARGIN + 14 + at * ROW}" fill="${colour}">${escaped(text)}</text>`] : [],
);

console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13">
<title>Lines from the output of npm run demo</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${texts.join('\n')}
</svg>`);
