import { DEFAULT_MODEL_ID } from '../engine/budget/modelTable';
import { DEFAULT_SETTINGS } from '../engine/model/options';
import { BUILT_IN_PROMPTS } from '../engine/model/prompts';
import { DEFAULT_CAPS } from '../engine/tools/page';

export const HELP = `Packs files into one text that fits a model's window, and says what it left out.

Usage:
  context-fit pack [PATH...] [options]            Write the pack to standard output
  context-fit count [PATH...] [--model ID] [--json]
                                                  Count each file's tokens
  context-fit models                              List the models and their limits
  context-fit mcp [FOLDER] [options]              Serve read-only tools to an agent over stdio
  context-fit --help | --version

PATH is a file or a folder, and "-" is standard input. To pack, FILE:10-40,90-95 is those lines.
With no PATH and no other source, it is ".".

Other sources of pack:
  --include GLOB           The files that match, in the folders given or in "."; may be repeated
  --files-from FILE        The files and ranges that a text names: a stack trace, a model's answer
  --log FILE               A command's output, without ANSI codes; a stack trace steers the cuts
  --changed                The files that git shows as changed and not yet committed
  --diff                   Their diff
  --staged                 Both go by what is staged. Alone, it means --changed --staged
  --since REF              Both go by where the branch left REF. Alone, likewise
  --commits N              The last N commits; with --since, only the branch's
  --set NAME               A set of .vscode/context-fit.json. Beside other sources its
                           files share one part of the budget; may be repeated

Options of pack:
  --model ID               Whose window and tokenizer to fit (default: ${DEFAULT_MODEL_ID})
  --budget TOKENS          The most that the pack may have (default: 70% of the window)
  --task TEXT              Your question; the code that it needs is kept first
  --prompt NAME            ${Object.keys(BUILT_IN_PROMPTS).join(', ')}, a name in .github/prompts,
                           or a file; may be repeated
  --instructions TEXT      Instructions of your own
  --pin PATH               Include this file or folder and never cut it; may be repeated
  --cap PATH=TOKENS        The most that this file or folder keeps; may be repeated
  --strategy NAME          progressive (default): large files pay in proportion
                           level: every file is cut to one cap
  --small-item-tokens N    Spare files up to this size while larger ones can pay (default: ${DEFAULT_SETTINGS.smallItemTokens})
  --floor-tokens N         The least that an included file keeps (default: ${DEFAULT_SETTINGS.floorTokens})
  --format NAME            xml (default) or markdown
  --line-numbers           Put each line's original number before it
  --map-only               Pack only the map, with each file's symbols and their lines
  --outline PATH           Include this file or folder in the map only; may be repeated
  --embeddings-url URL     Also rank by meaning: the task and the redacted text go to this
                           endpoint, with the key in CONTEXT_FIT_EMBEDDINGS_KEY if it needs one
  --embeddings-model NAME  The endpoint's embedding model
  --embeddings-api NAME    openai (default) or ollama
  --split TOKENS           Cut nothing: write numbered parts of this size, named after -o
  --report FILE            Write what was kept of each file, as JSON
  -o, --output FILE        Write the pack to a file

Options of pack and count:
  --exclude PATTERN        Also skip this inside folders, in .gitignore syntax; may be repeated
  --no-default-excludes    Keep lock files, node_modules, and generated and minified files
  --encoding NAME          Read files without a BOM in this encoding rather than guess
  --allow-secret PATH[:LINE]
                           Leave the secrets found there unredacted; may be repeated

Options of mcp:
  --model ID               Whose tokenizer counts the budgets
  --exclude PATTERN        Also keep this from the tools; may be repeated
  --max-lines N            The most lines of a search, outline or diff (default: ${DEFAULT_CAPS.maxLines})
  --max-characters N       The most characters of one (default: ${DEFAULT_CAPS.maxCharacters})

Exit codes: 0 done, 1 cannot fit, nothing to pack or a source failed, 2 wrong usage.
`;
