import picomatch from 'picomatch';
import { errorMessage } from '../../platform/fileSystem';
import { Refusal } from '../../platform/packError';

/**
 * Tests a path as the pack names it. A pattern without `/` matches at any depth, one that matches a folder
 * takes all in it, and `!` takes files out again.
 */
export function globTest(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => glob.trim());
  const isNegated = (glob: string): boolean => glob.startsWith('!') && !glob.startsWith('!(');
  const wanted = patterns.filter((glob) => !isNegated(glob)).map(matcherFor);
  const unwanted = patterns.filter(isNegated).map((glob) => matcherFor(glob.slice(1)));
  return (path) =>
    (wanted.length === 0 || wanted.some((matches) => matches(path))) &&
    !unwanted.some((matches) => matches(path));
}

function matcherFor(glob: string): (path: string) => boolean {
  if (glob === '') throw new Refusal('A pattern is empty. Write one such as src/**/*.ts.');
  if (glob.split('/').includes('..')) {
    throw new Refusal(
      `The pattern ${glob} leads out of the workspace. Write it from the workspace's folder.`,
    );
  }
  const body = glob.replace(/\/$/, '');
  const pattern = body.includes('/') ? body.replace(/^\.?\//, '') : `**/${body}`;
  // `src/*` stops at the files of that folder.
  const below = pattern.endsWith('*') && body === glob ? [] : [`${pattern}/**/*`];
  try {
    const options = { dot: true, strictBrackets: true, windows: false };
    const matches = picomatch(
      ['', '.'].includes(body) ? '**' : [...(body === glob ? [pattern] : []), ...below],
      options,
    );
    return (path) => matches(path);
  } catch (error) {
    throw new Refusal(`The pattern ${glob} is not valid. ${errorMessage(error)}`);
  }
}
