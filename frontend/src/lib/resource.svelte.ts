import { ApiError, messageOf } from './api';
import { app } from './app.svelte';

export interface Resource<T> {
  value: T | undefined;
  error: string;
  /** Whether the error is that there is no such thing. */
  missing: boolean;
}

/** Loads a value, and again whenever the store or something that `load` reads changes. */
export function resource<T>(load: () => Promise<T>, { live = true } = {}): Resource<T> {
  let value = $state.raw<T>();
  let failure = $state.raw<unknown>();
  let started = 0;
  let shown = 0;

  $effect(() => {
    if (live) void app.changes;
    const request = ++started;
    const settle = (apply: () => void): void => {
      if (request < shown) return;
      shown = request;
      apply();
    };
    load().then(
      (loaded) => settle(() => ([value, failure] = [loaded, undefined])),
      (thrown) => settle(() => (failure = thrown)),
    );
  });

  return {
    get value() {
      return value;
    },
    get error() {
      return failure === undefined ? '' : messageOf(failure);
    },
    get missing() {
      return failure instanceof ApiError && failure.status === 404;
    },
  };
}

/** Follows `read` once it has stopped changing, so that typing does not send a request per key. */
export function debounced<T>(read: () => T, ms: number): { readonly value: T } {
  let value = $state.raw(read());
  $effect(() => {
    const next = read();
    const timer = setTimeout(() => (value = next), ms);
    return () => clearTimeout(timer);
  });
  return {
    get value() {
      return value;
    },
  };
}
