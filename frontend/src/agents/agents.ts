import { api } from '../lib/api';
import { app } from '../lib/app.svelte';
import { locale } from '../lib/i18n.svelte';
import type { Agent } from '../lib/types';

export async function listAgents(): Promise<Agent[]> {
  return (await api.get<{ agents: Agent[] }>('/agents')).agents;
}

export const listNames = (names: string[]): string => new Intl.ListFormat(locale.language).format(names);

/** Adds hooks and the MCP server. With `write` left out, a tool may save notes only if it could before. */
export async function connect(tools: string[], write?: boolean): Promise<void> {
  await api.post('/connect', { tools, write });
  await app.refresh();
}

export function setHooks({ id }: Pick<Agent, 'id'>, on: boolean): Promise<unknown> {
  return on ? api.put(`/agents/${id}/hooks`, {}) : api.delete(`/agents/${id}/hooks`);
}

export function setMcp({ id }: Agent, on: boolean, write: boolean): Promise<unknown> {
  return on ? api.put(`/agents/${id}/mcp`, { write }) : api.delete(`/agents/${id}/mcp`);
}

/** Runs every change, so that one tool's broken settings do not hold up the rest, and then throws what failed. */
export async function applyAll(changes: (() => Promise<unknown>)[]): Promise<void> {
  const failures: string[] = [];
  for (const change of changes) await change().catch((failure: Error) => failures.push(failure.message));
  if (failures.length) throw new Error(failures.join(' '));
}
