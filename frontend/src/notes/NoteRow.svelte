<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import Lock from '@lucide/svelte/icons/lock';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Replace from '@lucide/svelte/icons/replace';
  import Share from '@lucide/svelte/icons/share-2';
  import Trash from '@lucide/svelte/icons/trash';
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import { openDialog } from '../lib/dialogs.svelte';
  import type { MenuItem } from '../lib/features';
  import type { Note } from '../lib/types';
  import Menu from '../ui/Menu.svelte';
  import { t } from './notes.messages';
  import { forget, hasExpired, notePath, putInForce, settle, VISIBILITIES } from './notes';
  import NoteView from './NoteView.svelte';

  let { note, showProject, onforgotten }: { note: Note; showProject?: boolean; onforgotten?: () => void } = $props();
  const ICONS = { private: EyeOff, shareable: Share, confidential: Lock };
  const edit = (supersede: boolean) => () => openDialog(() => import('./NoteForm.svelte'), { note, supersede });

  const items = $derived<MenuItem[]>([
    { label: common('edit'), icon: Pencil, run: edit(false) },
    note.status === 'active' && !hasExpired(note)
      ? { label: t('supersede'), icon: Replace, run: edit(true) }
      : { label: t('restore'), icon: Check, run: () => putInForce(note) },
    ...VISIBILITIES.filter((other) => other !== note.visibility).map((visibility) => ({
      label: t(`make_${visibility}`),
      icon: ICONS[visibility],
      run: () => app.act(() => api.patch(notePath(note.id), { visibility })),
    })),
    { label: t('forget'), icon: Trash, danger: true, run: async () => (await forget(note)) && onforgotten?.() },
  ]);
</script>

<div class="row">
  <NoteView {note} {showProject} />
  {#if app.writable}
    {#if note.stale && note.status === 'active'}
      <button class="btn" onclick={() => settle(note, 'approve')}>{t('stillTrue')}</button>
    {/if}
    <Menu label={t('actions')} quiet {items} />
  {/if}
</div>
