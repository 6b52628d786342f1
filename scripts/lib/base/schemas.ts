import * as z from 'zod';

/** One of a few lower-case words, in whatever case or spacing it was written: `Not Done` is `not_done`. */
export const oneOf = <const Words extends readonly [string, ...string[]]>(choices: Words) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? (choices.find((choice) => bare(choice) === bare(value)) ?? value) : value),
    z.enum(choices),
  );

/** Lower-case names, given as a list or joined by commas. */
export const words = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(',') : value),
  z.array(z.string().trim().toLowerCase().min(1)),
);

/** Text with something in it. */
export const filled = z.string().trim().min(1);

const bare = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, '');
