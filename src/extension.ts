import * as vscode from 'vscode';
import { WorkerPacker } from './node/packer/worker/client';
import { registerBudgetView } from './vscode/budget/budgetView';
import { createStatusBar } from './vscode/budget/statusBar';
import { registerParticipant } from './vscode/chat/participant';
import { registerChat } from './vscode/chat/registerChat';
import { addSourceCommands } from './vscode/commands/addSource';
import { budgetCommands } from './vscode/commands/budget';
import { copyCommands } from './vscode/commands/copy';
import { embeddingsCommands } from './vscode/commands/embeddings';
import { getStartedCommands } from './vscode/commands/getStarted';
import { modelCommands } from './vscode/commands/model';
import { previewCommands } from './vscode/commands/preview';
import { registerCommands } from './vscode/commands/register';
import { secretCommands } from './vscode/commands/secrets';
import { selectionCommands } from './vscode/commands/selection';
import { suggestCommands } from './vscode/commands/suggest';
import { treeCommands } from './vscode/commands/tree';
import { chatModels } from './vscode/connections/chatModels';
import { withEmbeddings } from './vscode/embeddings';
import { registerGit } from './vscode/git/registerGit';
import { LiveFit } from './vscode/liveFit';
import { registerOutputs } from './vscode/outputs/registerOutputs';
import { registerPackDocuments } from './vscode/packDocuments';
import { registerPrompts } from './vscode/prompts/registerPrompts';
import { registerSets } from './vscode/sets/registerSets';
import { registerSources } from './vscode/sources/registerSources';
import { Store } from './vscode/state/store';
import { registerLanguageModelTools } from './vscode/tools/languageModelTools';
import { FilesView } from './vscode/tree/filesView';
import { restWorker } from './vscode/workerRest';
import { editorFileSystem } from './vscode/workspace/editorFileSystem';
import { followFileOperations } from './vscode/workspace/fileOperations';
import { watchSelection } from './vscode/workspace/watcher';

/** Lets the tests and the benchmark read what the views show. There is no public API. */
export interface UnderTest {
  readonly live: LiveFit;
  readonly files: FilesView;
  readonly worker: WorkerPacker;
}

export function activate(context: vscode.ExtensionContext): UnderTest | undefined {
  const log = vscode.window.createOutputChannel('Context Fit', { log: true });
  const workerPath = context.asAbsolutePath('dist/worker.js');
  const worker = new WorkerPacker({
    workerPath,
    fileSystem: editorFileSystem,
    onRestart: (cause) => log.warn(`The counting thread stopped and was restarted: ${cause}`),
  });
  const packer = withEmbeddings(worker, context, log);
  const store = new Store(context.workspaceState, log);
  const live = new LiveFit(packer, store, log);
  const files = new FilesView(store, live);
  const models = chatModels(context, log);
  const chat = registerChat({ context, packer, store, live, models, log });
  const features = [registerSources, registerGit, registerSets, registerPrompts, registerOutputs].map(
    (register) => register({ packer, store, live, log }),
  );

  context.subscriptions.push(
    ...features,
    live,
    files,
    models,
    chat,
    registerParticipant(packer, store, models),
    registerLanguageModelTools(packer, store),
    context.secrets.onDidChange(() => live.refresh()),
    followFileOperations(store),
    watchSelection(packer, store, live),
    restWorker(worker, store, live),
    registerBudgetView(context.extensionUri, store, live),
    createStatusBar(live),
    registerPackDocuments(packer, store, live),
    registerCommands(log, {
      ...selectionCommands(store),
      ...suggestCommands(packer, store),
      ...embeddingsCommands(context.secrets),
      ...treeCommands(store, files),
      ...secretCommands(store, live),
      ...getStartedCommands(context.extension.id),
      ...modelCommands,
      ...budgetCommands,
      'contextFit.cancelCount': () => live.cancel(),
      'contextFit.countAgain': () => live.refresh(),
      ...copyCommands(packer, store, live),
      ...addSourceCommands,
      ...previewCommands(store, live),
      ...models.commands,
      ...chat.commands,
      ...Object.fromEntries(features.flatMap(({ commands }) => Object.entries(commands))),
    }),
    store,
    worker,
    log,
  );
  return context.extensionMode === vscode.ExtensionMode.Test ? { live, files, worker } : undefined;
}
