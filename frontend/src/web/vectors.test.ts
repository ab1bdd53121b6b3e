// The Go client reads the same file, in engine/team/protocol/vectors_test.go.
import { expect, test } from 'vitest';
import vectors from '../../../engine/team/protocol/testdata/vectors.json';
import { inviteCode, inviteId, inviteToken, parseInvite, parseRecovery } from './codes';
import { hex, Key, Keyring, parseEnvelope, sha256, unlock, Untrusted, utf8, type DeviceRow, type Roster } from './seal';

const keyFromHex = (text: string): Key => new Key(new Uint8Array(Buffer.from(text, 'hex')));

const keys = vectors.keys.map(({ key }) => keyFromHex(key));
const ring = new Keyring(vectors.team, vectors.keys[0].epoch, keys[0], keys.slice(1));
const identity = { secret: vectors.device.identity, recipient: vectors.device.recipient };

test('anchors and derived keys', async () => {
  expect(await Promise.all(keys.map((key) => key.anchor()))).toEqual(vectors.keys.map(({ anchor }) => anchor));
  for (const [purpose, derived] of Object.entries(vectors.derived)) {
    expect(hex(await ring.newest.derive(purpose))).toBe(derived);
  }
});

test.each(vectors.envelopes)('an envelope: $name', async ({ place, envelope, revision, plain }) => {
  if (!plain) {
    await expect(ring.open(place, envelope)).rejects.toThrow();
    return;
  }
  // Nonces are random, so our own sealing is checked by opening it in the same way.
  for (const sealed of [envelope, await ring.seal(place, JSON.parse(plain), revision)]) {
    expect(await ring.open(place, sealed)).toEqual(JSON.parse(plain));
    expect(parseEnvelope(sealed).revision).toBe(revision);
  }
});

test('a device is vouched for', async () => {
  const { member, recipient, mac } = vectors.device;
  expect(await ring.enrol(member, recipient, 'app')).toMatchObject({ mac });
});

test.each(vectors.rosters)('a roster: $name', async ({ roster, anchor, result }) => {
  const unlocking = unlock(vectors.team, roster as Roster, vectors.device.member, identity, anchor);
  if (result === 'untrusted') await expect(unlocking).rejects.toThrow(Untrusted);
  else expect(await unlocking).toEqual(result === 'locked' ? undefined : ring);
});

test('a rotation', async () => {
  const { devices, without, reaches } = vectors.rotation;
  const { enrolled } = await ring.rotate(devices as DeviceRow[], without);
  expect(enrolled.map(({ recipient }) => recipient)).toEqual(reaches);
});

test('an invite', async () => {
  const want = vectors.invite;
  const invite = { backend: { url: want.url, anonKey: want.anonKey }, secret: keyFromHex(want.secret) };
  expect(await inviteCode(invite)).toBe(want.code);
  expect(await inviteId(invite)).toBe(want.id);
  expect(await inviteToken(invite)).toBe(want.token);
  expect(hex(await sha256(utf8(want.token)))).toBe(want.tokenHash);
  expect(await invite.secret.open({ kind: 'invite', team: vectors.team }, want.sealedKey)).toEqual(ring.newest.bytes);
  for (const text of want.accepted) expect(await inviteCode(await parseInvite(text))).toBe(want.code);
  for (const text of want.refused) await expect(parseInvite(text)).rejects.toThrow();
});

test('a recovery code', async () => {
  for (const text of vectors.recovery.accepted) {
    expect(await parseRecovery(text)).toEqual({ identity, anchor: vectors.keys[0].anchor });
  }
  const { code, url, anonKey, refused } = vectors.recoveryWithBackend;
  expect(await parseRecovery(code)).toEqual({ identity, anchor: vectors.keys[0].anchor, backend: { url, anonKey } });
  for (const text of [...vectors.recovery.refused, ...refused]) await expect(parseRecovery(text)).rejects.toThrow();
});
