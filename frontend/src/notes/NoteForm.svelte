<script lang="ts">
  import { untrack } from 'svelte';
  import { api, queryString } from '../lib/api';
  import { t as common } from '../lib/common.messages';
  import { dayKey, splitList } from '../lib/format';
  import type { Note, NoteResult } from '../lib/types';
  import Check from '../ui/Check.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Select from '../ui/Select.svelte';
  import TextField from '../ui/TextField.svelte';
  import { t } from './notes.messages';
  import { endOfDay, KINDS, notePath, report, VISIBILITIES } from './notes';

  interface Props {
    /** Where a new note goes. With none, it holds everywhere. */
    project?: string;
    note?: Note;
    supersede?: boolean;
    onclose: () => void;
  }
  let { project, note, supersede = false, onclose }: Props = $props();

  /** Go's zero time, which removes an expiry. */
  const NEVER = '0001-01-01T00:00:00Z';
  const start = untrack(() => ({
    text: supersede ? '' : (note?.text ?? ''),
    kind: note?.kind ?? 'decision',
    visibility: note?.visibility ?? 'private',
    tags: note?.tags.join(', ') ?? '',
    files: note?.files.join(', ') ?? '',
    expires: note?.expiresAt && !supersede ? dayKey(new Date(note.expiresAt)) : '',
    global: !project,
  }));
  const form = $state({ ...start });

  async function submit(): Promise<void> {
    // The note may have changed since the form opened, so a field that was left alone is not sent.
    const changed = (key: keyof typeof start) => !note || form[key] !== start[key];
    const fields = {
      text: changed('text') ? form.text : undefined,
      kind: changed('kind') ? form.kind : undefined,
      visibility: changed('visibility') ? form.visibility : undefined,
      tags: changed('tags') ? splitList(form.tags) : undefined,
      files: changed('files') ? splitList(form.files) : undefined,
      expiresAt: form.expires === start.expires ? undefined : form.expires ? endOfDay(form.expires) : NEVER,
    };
    // Nor may it be shared, or taken as the user's own, in words that they have not seen.
    const seen = note && (changed('visibility') || (!note.confirmed && !changed('text'))) ? note.updatedAt : undefined;
    let result: NoteResult;
    if (!note) result = await api.post('/notes', { ...fields, project, global: form.global });
    else if (supersede) result = await api.post(notePath(note.id, '/supersede'), fields);
    else result = await api.patch(notePath(note.id, queryString({ seen })), fields);
    report(result, note?.projectId || project);
  }
</script>

<FormDialog
  title={t(supersede ? 'supersede' : note ? 'editNote' : 'add')}
  action={common('save')}
  ready={form.text.trim() !== ''}
  unsaved={form.text !== start.text}
  wide
  {submit}
  {onclose}
>
  <TextField
    label={t('note')}
    help={supersede ? t('replaces', { text: note?.text ?? '' }) : undefined}
    rows={3}
    bind:value={form.text}
  />
  <div class="columns">
    <Select label={t('kind')} options={KINDS.map((value) => ({ value, label: t(value) }))} bind:value={form.kind} />
    <Select
      label={t('visibility')}
      help={t(`help_${form.visibility}`)}
      options={VISIBILITIES.map((value) => ({ value, label: t(value) }))}
      bind:value={form.visibility}
    />
    <TextField label={t('expires')} type="date" bind:value={form.expires} />
  </div>
  <div class="columns">
    <TextField label={t('tags')} help={common('commas')} bind:value={form.tags} />
    <TextField label={t('files')} help={common('commas')} mono bind:value={form.files} />
  </div>
  {#if project && !note}<Check bind:checked={form.global}>{t('global')}</Check>{/if}
</FormDialog>
