import { version } from '../../package.json';
import { errorMessage } from '../node/platform/fileSystem';
import { count } from './count';
import { EXIT_FAILED, Failure, wrongUsage } from './failure';
import { suggestion } from './flags';
import { HELP } from './help';
import { mcp } from './mcp';
import { models } from './models';
import { tell, write } from './output';
import { pack } from './pack';

const COMMANDS = new Map(Object.entries({ pack, count, models, mcp }));

async function main(args: readonly string[]): Promise<void> {
  const [name, ...rest] = args;
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (name === 'help' || flags.includes('--help') || flags.includes('-h')) return write('-', HELP);
  if (flags.includes('--version')) return write('-', `${version}\n`);

  const names = [...COMMANDS.keys()];
  if (name === undefined) throw wrongUsage(`Name a command: ${names.join(', ')}. See context-fit --help.`);
  const command = COMMANDS.get(name);
  if (!command) throw wrongUsage(`Unknown command ${JSON.stringify(name)}. ${suggestion(name, names)}`);
  return command(rest);
}

// With nobody reading the summary, there is nobody to tell.
process.stderr.on('error', () => undefined);

main(process.argv.slice(2)).catch((error: unknown) => {
  tell([`context-fit: ${errorMessage(error)}`]);
  process.exitCode = error instanceof Failure ? error.exitCode : EXIT_FAILED;
});
