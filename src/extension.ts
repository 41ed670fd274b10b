import * as vscode from 'vscode';
import type { ContextFit } from './node/library/api';
import { WorkerPacker } from './node/packer/worker/workerPacker';
import { registerFeature } from './vscode/feature';
import { agentToolsFeature } from './vscode/features/agentTools/agentToolsFeature';
import { budgetFeature } from './vscode/features/budget/budgetFeature';
import { cacheFeature } from './vscode/features/cache/cacheFeature';
import { chatFeature } from './vscode/features/chat/chatFeature';
import { clipboardFeature } from './vscode/features/clipboard/clipboardFeature';
import { connectionsFeature } from './vscode/features/connections/connectionsFeature';
import { copyFeature } from './vscode/features/copy/copyFeature';
import { editorLibrary } from './vscode/features/edits/editorLibrary';
import { editsFeature } from './vscode/features/edits/editsFeature';
import { embeddingsFeature } from './vscode/features/embeddings/embeddingsFeature';
import { FilesView } from './vscode/features/filesView/filesView';
import { filesViewFeature } from './vscode/features/filesView/filesViewFeature';
import { gitFeature } from './vscode/features/git/gitFeature';
import { lineRangesFeature } from './vscode/features/lineRanges/lineRangesFeature';
import { participantFeature } from './vscode/features/participant/participantFeature';
import { previewFeature } from './vscode/features/preview/previewFeature';
import { problemsFeature } from './vscode/features/problems/problemsFeature';
import { promptsFeature } from './vscode/features/prompts/promptsFeature';
import { relatedFeature } from './vscode/features/related/relatedFeature';
import { remoteFeature } from './vscode/features/remote/remoteFeature';
import { secretsFeature } from './vscode/features/secrets/secretsFeature';
import { selectionFeature } from './vscode/features/selection/selectionFeature';
import { setsFeature } from './vscode/features/sets/setsFeature';
import { suggestFeature } from './vscode/features/suggest/suggestFeature';
import { LiveFit } from './vscode/services/liveFit/liveFit';
import { manageWorkerLifetime } from './vscode/services/liveFit/workerLifetime';
import { ChatModels } from './vscode/services/models/chatModels';
import { withEmbeddings } from './vscode/services/packing/embeddings';
import { PackRequests } from './vscode/services/packing/packRequests';
import { watchSelection } from './vscode/services/selectionWatcher';
import { SentPacks } from './vscode/services/sentPacks';
import { Configuration } from './vscode/services/settings/configuration';
import { Store } from './vscode/services/state/store';
import { Walkthrough } from './vscode/services/walkthrough';
import { editorFileSystem } from './vscode/services/workspace/editorFileSystem';

/** Lets the tests and the benchmark read what the views show. It is no part of the public API. */
export interface UnderTest {
  readonly live: LiveFit;
  readonly files: FilesView;
  readonly worker: WorkerPacker;
}

const FEATURES = [
  selectionFeature,
  lineRangesFeature,
  clipboardFeature,
  problemsFeature,
  relatedFeature,
  suggestFeature,
  gitFeature,
  remoteFeature,
  setsFeature,
  promptsFeature,
  budgetFeature,
  secretsFeature,
  previewFeature,
  copyFeature,
  editsFeature,
  connectionsFeature,
  embeddingsFeature,
  chatFeature,
  participantFeature,
  agentToolsFeature,
];

export function activate(context: vscode.ExtensionContext): ContextFit & Partial<UnderTest> {
  const log = vscode.window.createOutputChannel('Context Fit', { log: true });
  const worker: WorkerPacker = new WorkerPacker({
    workerPath: context.asAbsolutePath('dist/worker.js'),
    fileSystem: editorFileSystem,
    mayFork: () => vscode.workspace.isTrusted,
    onRestart: (cause) => log.warn(`${cause}. It was started again.`),
    onOutdated: (): void => live.refreshSoon({ isEdit: false }),
  });
  const configuration = new Configuration(context, log);
  const store = new Store(context.workspaceState, log);
  const packer = withEmbeddings(worker, configuration, context, log);
  const requests: PackRequests = new PackRequests(configuration, store, () => live.status.fit?.report);
  const live: LiveFit = new LiveFit(packer, requests, store, configuration, log);
  const models = new ChatModels(context, configuration, log);
  const walkthrough = new Walkthrough(context, store);
  const sent = new SentPacks(context.globalStorageUri, log);
  const services = { context, log, configuration, store, packer, requests, live, sent, models, walkthrough };

  const filesView = filesViewFeature(services);
  const help = {
    commands: { 'contextFit.getStarted': () => walkthrough.open(), 'contextFit.showLog': () => log.show() },
  };
  const features = [
    filesView,
    help,
    cacheFeature(services, () => worker.release()),
    ...FEATURES.map((create) => create(services)),
  ];
  context.subscriptions.push(
    ...features.map((feature) => registerFeature(feature, log)),
    watchSelection(services),
    manageWorkerLifetime(worker, store, live),
    live,
    sent,
    worker,
    log,
  );
  const isUnderTest = context.extensionMode === vscode.ExtensionMode.Test;
  return { ...editorLibrary(services), ...(isUnderTest && { live, files: filesView.view, worker }) };
}
