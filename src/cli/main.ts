import { Command, type CommanderError } from 'commander';
import { setFlagsFromString } from 'node:v8';
import { version } from '../../package.json';
import { errorMessage } from '../node/platform/fileSystem';
import { surviveFileSizeLimit } from '../node/platform/writeAtomically';
import { addApplyCommand } from './commands/apply';
import { addCacheCommand } from './commands/cache';
import { addCountCommand } from './commands/count';
import { addMcpCommand } from './commands/mcp';
import { addModelsCommand } from './commands/models';
import { addPackCommand } from './commands/pack';
import { checkFlagValues, UsageError } from './flags';
import { tell, write } from './output';

const COMMANDS = [
  addPackCommand,
  addApplyCommand,
  addCountCommand,
  addModelsCommand,
  addMcpCommand,
  addCacheCommand,
];

const EXIT_CODES =
  'Exit codes: 0 done, 1 cannot fit, nothing to pack, a source failed or an edit was refused, 2 wrong usage.';

async function main(args: readonly string[]): Promise<void> {
  const program = new Command('context-fit')
    .description("Packs files into one text that fits a model's window, and says what it left out.")
    .version(version, '--version', 'Show the version.')
    .helpOption('-h, --help', 'Show this help.')
    .helpCommand('help [command]', "Show a command's options.")
    .configureOutput({ outputError: () => undefined })
    .exitOverride((error) => {
      throw asUsageError(error);
    });
  for (const addCommand of COMMANDS) addCommand(program);

  // Commander would take --help for the value of a flag before it, as in `pack --budget --help`.
  const words = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const name = words.find((word) => word !== 'help' && !word.startsWith('-'));
  const command = program.commands.find((candidate) => candidate.name() === name) ?? program;
  if (words[0] === 'help' || words.includes('--help') || words.includes('-h')) {
    return write('-', `${command.helpInformation()}\n${EXIT_CODES}\n`);
  }
  if (words.includes('--version')) return write('-', `${version}\n`);
  if (words.length === 0) {
    const names = program.commands.map((each) => each.name()).join(', ');
    throw new UsageError(`Name a command: ${names}. See context-fit --help.`);
  }
  checkFlagValues(command, args);
  await program.parseAsync(args, { from: 'user' });
}

/**
 * Commander's message, such as `error: unknown option '--buget'\n(Did you mean --budget?)`, as one line. What follows
 * `=` in an unknown flag is left out, since it may be a key.
 */
function asUsageError({ message }: CommanderError): UsageError {
  const [fault = '', hint = 'See context-fit --help.'] = message.split(/\n\((Did you mean .*)\)$/);
  const sentence = fault
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/'([^=]*)[^]*'\.?/, (_, typed: string) => `${JSON.stringify(typed)}.`);
  return new UsageError(`${sentence} ${hint}`);
}

// Most code runs for well under a second, so it gains more from being optimised soon than from being optimised
// well. This takes a fifth off a warm pack. It holds for the whole process, so the editor and the library go without.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
// Node 20 also optimises hundreds of functions that are soon done with, which costs a tenth. Later ones lack this flag.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=300000');
// A closed standard error must not end the run: the pack can still be written.
process.stderr.on('error', () => undefined);
surviveFileSizeLimit();

main(process.argv.slice(2)).catch((error: unknown) => {
  tell([`context-fit: ${errorMessage(error)}`]);
  process.exitCode = error instanceof UsageError ? 2 : 1;
});
