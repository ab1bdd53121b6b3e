// The API's types are generated from the Go ones. Times are RFC 3339 strings.
import type { Delivery, Member } from './api.gen';

export type * from './api.gen';
export type { Integration as Agent } from './api.gen';

export type Fix = Delivery['fixes'][number];
export type Role = Member['role'];

/** The query parameters that narrow the feed and search. */
export interface Filter {
  project?: string;
  tool?: string;
  person?: string;
}
