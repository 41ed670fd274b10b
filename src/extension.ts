import * as vscode from 'vscode';
import { WorkerPacker } from './node/packer/worker/client';
import { registerCommands } from './vscode/commands';
import { registerLanguageModelTools } from './vscode/features/agentTools/agentToolsFeature';
import { registerBudgetView } from './vscode/features/budget/budgetFeature';
import { budgetCommands } from './vscode/features/budget/chooseBudget';
import { createStatusBar } from './vscode/features/budget/statusBar';
import { registerChat } from './vscode/features/chat/chatFeature';
import { copyCommands } from './vscode/features/copy/copyFeature';
import { registerOutputs } from './vscode/features/copy/registerOutputs';
import { embeddingsCommands } from './vscode/features/embeddings/embeddingsFeature';
import { FilesView } from './vscode/features/filesView/filesView';
import { treeCommands } from './vscode/features/filesView/filesViewFeature';
import { registerGit } from './vscode/features/git/gitFeature';
import { registerParticipant } from './vscode/features/participant/participantFeature';
import { registerPackDocuments } from './vscode/features/preview/packDocuments';
import { previewCommands } from './vscode/features/preview/previewFeature';
import { registerPrompts } from './vscode/features/prompts/promptsFeature';
import { secretCommands } from './vscode/features/secrets/secretsFeature';
import { addSourceCommands } from './vscode/features/selection/addMenu';
import { followFileOperations } from './vscode/features/selection/fileOperations';
import { registerSources } from './vscode/features/selection/registerSources';
import { selectionCommands } from './vscode/features/selection/selectionFeature';
import { registerSets } from './vscode/features/sets/setsFeature';
import { suggestCommands } from './vscode/features/suggest/suggestFeature';
import { getStartedCommands } from './vscode/features/walkthrough/walkthroughFeature';
import { LiveFit } from './vscode/services/liveFit/liveFit';
import { watchSelection } from './vscode/services/liveFit/selectionWatcher';
import { restWorker } from './vscode/services/liveFit/workerLifetime';
import { chatModels } from './vscode/services/models/chatModels';
import { modelCommands } from './vscode/services/models/modelPicker';
import { withEmbeddings } from './vscode/services/packing/embeddings';
import { Store } from './vscode/services/state/store';
import { editorFileSystem } from './vscode/services/workspace/editorFileSystem';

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
