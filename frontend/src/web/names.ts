// What people and devices are called. engine/team/protocol/names.go is the same in Go.

export interface Person {
  id: string;
  name: string;
  email: string;
}

const mailbox = (email: string): string => email.replace(/@.*/, '');

/** Names by id. Namesakes get what tells them apart: the start of their address, or else all of it. */
export function distinctNames(people: Person[]): Map<string, string> {
  const named = people.map((one) => ({ ...one, name: one.name || mailbox(one.email) }));
  return new Map(
    named.map(({ id, name, email }) => {
      const namesakes = named.filter((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase());
      if (!namesakes.length) return [id, name];
      const alike = namesakes.some((other) => mailbox(other.email) === mailbox(email));
      return [id, `${name} (${alike ? email : mailbox(email)})`];
    }),
  );
}

/** A former member is only in their rows, and never takes a present member's name. */
export function formerName(claimed: string, members: Map<string, string>): string {
  const taken = [...members.values()].some((name) => name.toLowerCase() === claimed.toLowerCase());
  return taken ? `${claimed} (former member)` : claimed;
}

// Each list is in the order to try, since Edge also says Chrome, and Android also says Linux.
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { iOS: /iPhone|iPad/, Android: /Android/, macOS: /Mac/, Windows: /Windows/, Linux: /Linux|CrOS/ };

export function browserName(userAgent: string): string {
  const found = [BROWSERS, SYSTEMS].map((names) => Object.entries(names).find(([, sign]) => sign.test(userAgent))?.[0]);
  return found.filter(Boolean).join(', ');
}
