import { INTO_A_SECRET, finderOf, type LeakRule } from './scan';

/** A variable or template in place of the password, a mask, or the word that examples use. */
const PLACEHOLDER =
  /[^@\s/]{0,200}(?:\$[({A-Za-z_]|\{|<|%[sv(]|\*\*\*)|(?:my|your)?[-_]?(?:pass(?:word|wd)?|pwd|secret|token|x+)@/;

export const leakUrlPassword: LeakRule = {
  name: 'leak-url-password',
  cause: 'a URL with a password',
  fix: `take the password out of the URL, ${INTO_A_SECRET}`,
  finder: finderOf(
    ['@'],
    new RegExp(`://[^\\s/:@"'?#,[]{0,200}:(?!${PLACEHOLDER.source})[^\\s/@"',?#]{1,500}@[\\w[$\\{]`, 'i'),
  ),
};
