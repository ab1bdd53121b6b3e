import { t } from './common.messages';

const TOKEN = 'membridge.token';

export type Query = Record<string, string | number | undefined>;

/** A refusal by the API. Status 0 means that it could not be reached. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** The one value that was refused, if any. */
    readonly field?: string,
  ) {
    super(message);
  }
}

/** Takes the token that `membridge dashboard` put in the address, and keeps it out of the history. */
export function adoptToken(): void {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (!token) return;
  const replaced = localStorage.getItem(TOKEN) !== token;
  localStorage.setItem(TOKEN, token);
  history.replaceState(null, '', '#/');
  if (replaced && document.body.childElementCount > 0) location.reload();
}

export function queryString(query: Query): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  return pairs.length ? '?' + new URLSearchParams(pairs.map(([key, value]) => [key, String(value)])) : '';
}

/** The name of the user's file, by the path of its uploaded copy. */
export const uploadNames = new Map<string, string>();

function withOwnNames(message: string): string {
  return [...uploadNames].reduce((text, [path, name]) => text.split(path).join(name), message);
}

/** The engine words its refusals for a terminal. A page keeps the cause, and drops ids and advice on commands. */
export function forPage(message: string, status: number): string {
  if (status === 404 && /"|is part of no task/.test(message)) return t('gone');
  const command = message.indexOf('`membridge ');
  if (command < 0) return message;
  const cause = /^.*[^\s](?=[;:,.] )/s.exec(message.slice(0, command))?.[0];
  if (!cause) return message;
  return message.includes('Settings', command) ? `${cause}. ${t('seeSettings')}` : cause;
}

/** Sends a request, and throws unless it succeeds. The body must be a string in the app: a Blob crashes its web view. */
export async function send(
  method: string,
  path: string,
  body?: string | Blob,
  signal?: AbortSignal,
): Promise<Response> {
  const response = await fetch('/api' + path, {
    method,
    headers: {
      Authorization: `Bearer ${localStorage.getItem(TOKEN) ?? ''}`,
      'Content-Type': body instanceof Blob ? 'application/octet-stream' : 'application/json',
    },
    body,
    signal,
  }).catch(() => {
    throw new ApiError(t(signal?.aborted ? 'cancelled' : 'unreachable'), 0);
  });
  if (response.ok) return response;
  const { error, field } = await response.json();
  throw new ApiError(forPage(withOwnNames(error), response.status), response.status, field);
}

async function request<T>(method: string, path: string, body?: unknown): Promise<T> {
  return (await send(method, path, body === undefined ? undefined : JSON.stringify(body))).json();
}

export const api = {
  get: <T>(path: string, query: Query = {}): Promise<T> => request('GET', path + queryString(query)),
  post: <T>(path: string, body: unknown = {}): Promise<T> => request('POST', path, body),
  put: <T>(path: string, body: unknown): Promise<T> => request('PUT', path, body),
  patch: <T>(path: string, body: unknown): Promise<T> => request('PATCH', path, body),
  delete: <T>(path: string): Promise<T> => request('DELETE', path),
};

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
