import { describe, expect, it } from 'vitest';
import { MODELS } from '../../../../src/engine/budget/modelTable';
import { splitWindow } from '../../../../src/engine/chat/windowShares';
import { connectedModel, editorModel } from '../../../../src/vscode/services/settings/modelLimits';

function resolve(entry, server?, api: 'openai' | 'ollama' = 'openai') {
  return connectedModel(
    { name: 'c', api, url: '', models: [] },
    entry,
    server && { id: entry.id, ...server },
    MODELS,
  );
}

describe('connectedModel', () => {
  it.each([
    [{ id: 'gpt-5', window: 9_000 }, { window: 50_000 }, [9_000, 9_000, 'setting']],
    [{ id: 'gpt-5' }, { window: 50_000 }, [50_000, 50_000, 'server']],
    [{ id: 'gpt-5' }, { window: 400_000 }, [400_000, 272_000, 'server']],
    [{ id: 'gpt-4', window: 32_768 }, undefined, [32_768, 32_768, 'setting']],
    [{ id: 'openai/gpt-5-2025-08-07' }, {}, [400_000, 272_000, 'table']],
    [{ id: 'gpt-5', inputLimit: 6_000 }, { inputLimit: 9_000 }, [9_000, 6_000, 'server']],
    [{ id: 'mystery', inputLimit: 20_000 }, undefined, [20_000, 20_000, 'setting']],
    [{ id: 'mystery' }, undefined, [8_192, 8_192, 'assumed']],
  ])('gives %j, reported as %j, the limits %j', (entry, server, expected) => {
    const { model, source } = resolve(entry, server);
    expect([model.window, model.inputLimit, source]).toEqual(expected);
  });

  it("keeps the table's price step", () => {
    expect(resolve({ id: 'openai/gpt-5.5' }).model.priceStep).toBe(272_000);
  });

  it('never has Ollama set memory aside for the largest window unasked', () => {
    expect(resolve({ id: 'gpt-oss-120b' }, { largestWindow: 131_072 }, 'ollama').model.window).toBe(8_192);
    expect(resolve({ id: 'tiny' }, { largestWindow: 2_048 }, 'ollama').model.window).toBe(2_048);
  });

  it.each([
    ['anthropic/claude-sonnet-4.5', 'claude-legacy'],
    ['claude-opus-4-20250514', 'claude-legacy'],
    ['claude-opus-4-7', 'claude'],
    ['DeepSeek-R1-Distill-Qwen-7B.gguf', 'qwen'],
    ['llama3.2:3b', 'llama'],
    ['codellama:34b', 'unknown'],
    ['o3-mini', 'o200k'],
    ['gpt-4-turbo', 'cl100k'],
    ['smollm2', 'unknown'],
  ])('counts %s as %s', (id, family) => {
    expect(resolve({ id }).model.family).toBe(family);
  });
});

describe('editorModel', () => {
  it.each([1_001, 4_000, 127_997])('lets a prompt use nearly all of %i input tokens', (maxInputTokens) => {
    const model = editorModel({ vendor: 'v', id: 'x', name: 'X', family: 'gpt-4o', maxInputTokens });
    const share = splitWindow(model, {}, 0.3).prompt / maxInputTokens;
    expect(share).toBeGreaterThan(0.97);
    expect(share).toBeLessThanOrEqual(1);
  });
});
