const vscode = require('vscode');

/** It lists no model until a test serves one. */
exports.activate = (context) => {
  const changed = new vscode.EventEmitter();
  let served;
  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider('test', {
      onDidChangeLanguageModelChatInformation: changed.event,
      provideLanguageModelChatInformation: () => served?.models ?? [],
      provideLanguageModelChatResponse: (...args) => served.respond(...args),
      provideTokenCount: () => Promise.reject(new Error('Context Fit counts for itself.')),
    }),
  );
  return {
    serve(next) {
      served = next;
      changed.fire();
    },
  };
};
