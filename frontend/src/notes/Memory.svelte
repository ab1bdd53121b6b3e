<script lang="ts">
  import CircleDot from '@lucide/svelte/icons/circle-dot';
  import Download from '@lucide/svelte/icons/download';
  import Eraser from '@lucide/svelte/icons/eraser';
  import Eye from '@lucide/svelte/icons/eye';
  import FileOutput from '@lucide/svelte/icons/file-output';
  import Hash from '@lucide/svelte/icons/hash';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import Plus from '@lucide/svelte/icons/plus';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import Shapes from '@lucide/svelte/icons/shapes';
  import Upload from '@lucide/svelte/icons/upload';
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import { openDialog } from '../lib/dialogs.svelte';
  import type { MenuItem } from '../lib/features';
  import { erasurePoints, preview, sayErased } from '../lib/erase';
  import { confirm, toast } from '../lib/notices.svelte';
  import { resource } from '../lib/resource.svelte';
  import type { Note, Project } from '../lib/types';
  import Chip from '../ui/Chip.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Menu from '../ui/Menu.svelte';
  import { t as many } from './many.messages';
  import NoteRow from './NoteRow.svelte';
  import { t } from './notes.messages';
  import { isLearned, KINDS, VISIBILITIES } from './notes';
  import ReviewBanner from './ReviewBanner.svelte';
  import { t as sharing } from './sharing.messages';

  /** With no project, it lists every note. */
  let { project }: { project?: Project } = $props();
  const id = $derived(project?.id);
  const filter = $state({ kind: '', visibility: '', status: '', tag: '' });
  const filtered = $derived(Object.values(filter).some(Boolean));
  let limit = $state(5);
  let everFilled = $state(false);

  const notes = resource(async () => {
    const query = { ...filter, project: id, limit: Math.min(10_000, Math.max(200, limit + 1)) };
    const loaded = (await api.get<{ notes: Note[] }>('/notes', query)).notes;
    everFilled ||= loaded.length > 0 || (await hasAnyNote());
    // A project's page has these in a section of their own.
    return id && !filtered ? loaded.filter((note) => !isLearned(note)) : loaded;
  });
  const tags = $derived([...new Set(notes.value?.flatMap((note) => note.tags))].sort());
  const named = (ids: readonly Parameters<typeof t>[0][]) => ids.map((key) => ({ id: key, name: t(key) }));

  /** Those that are not in force can only be reached through the filters. */
  async function hasAnyNote(): Promise<boolean> {
    return (await api.get<{ notes: Note[] }>('/notes', { project: id, status: 'all', limit: 1 })).notes.length > 0;
  }

  async function prune(): Promise<void> {
    const erasure = await preview('/notes/prune');
    if (!erasure) return;
    const question = { title: t('prune'), points: erasurePoints(erasure), body: t('pruneHelp'), action: t('forget') };
    if (!(await confirm(question))) return;
    await app.act(async () => {
      const { ids } = await api.post<{ ids: string[] }>('/notes/prune');
      const say = ids.length > 0 ? sayErased : toast;
      await say(t('pruned', { n: ids.length }));
    });
  }

  const items = $derived.by(() => {
    const props = { project: id };
    const menu: MenuItem[] = [
      { label: sharing('export'), icon: Upload, run: () => openDialog(() => import('./Export.svelte'), props) },
      { label: sharing('import'), icon: Download, run: () => openDialog(() => import('./Import.svelte'), props) },
    ];
    const listed = notes.value ?? [];
    if (listed.length > 1)
      menu.unshift({
        label: many('title'),
        icon: ListChecks,
        run: () => openDialog(() => import('./MarkMany.svelte'), { notes: listed, showProject: !project }),
      });
    if (id && project?.path && !project.missing)
      menu.push({
        label: sharing('static'),
        icon: FileOutput,
        run: () => openDialog(() => import('./StaticFiles.svelte'), { project: id }),
      });
    if (id) return menu;
    // These act on every project's notes.
    if (tags.length)
      menu.push({
        label: t('renameTag'),
        icon: Hash,
        run: () => openDialog(() => import('./RenameTag.svelte'), { tags }),
      });
    menu.push(
      { label: t('audit'), icon: ScrollText, run: () => openDialog(() => import('./Audit.svelte'), {}) },
      { label: t('prune'), icon: Eraser, run: prune },
    );
    return menu;
  });
</script>

<ReviewBanner project={id} />
<section class="panel divided" aria-label={t(project ? 'memory' : 'allNotes')}>
  <div class="row wrap head">
    <h2>{t(project ? 'memory' : 'allNotes')}</h2>
    <div class="row wrap">
      {#if everFilled}
        <div class="row wrap filters">
          <Chip
            label={t('kind')}
            all={t('any')}
            icon={Shapes}
            options={named(KINDS)}
            value={filter.kind}
            onchange={(kind) => (filter.kind = kind)}
          />
          <Chip
            label={t('visibility')}
            all={t('any')}
            icon={Eye}
            options={named(VISIBILITIES)}
            value={filter.visibility}
            onchange={(value) => (filter.visibility = value)}
          />
          {#if tags.length || filter.tag}
            <Chip
              label={t('tag')}
              all={t('any')}
              icon={Hash}
              options={tags.map((tag) => ({ id: tag, name: tag }))}
              value={filter.tag}
              onchange={(tag) => (filter.tag = tag)}
            />
          {/if}
          <Chip
            label={t('status')}
            all={t('active')}
            icon={CircleDot}
            options={named(['pending', 'superseded', 'rejected', 'expired'])}
            value={filter.status}
            onchange={(status) => (filter.status = status)}
          />
        </div>
      {/if}
      {#if app.writable}
        <button class="btn" onclick={() => openDialog(() => import('./NoteForm.svelte'), { project: id })}>
          <Plus size={13} />{t('add')}
        </button>
        <Menu label={t('more')} {items} />
      {/if}
    </div>
  </div>
  <Loaded from={notes}>
    {#snippet children(list)}
      {#if list.length}
        <ul class="divided">
          {#each list.slice(0, limit) as note (note.id)}<li><NoteRow {note} showProject={!project} /></li>{/each}
        </ul>
      {:else}
        <p class="padded muted">{t(filtered ? 'noMatch' : 'empty')}</p>
      {/if}
      {#if list.length > limit}
        <div class="more"><button class="btn quiet" onclick={() => (limit += 50)}>{common('showMore')}</button></div>
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  .head,
  li {
    padding: var(--s2) var(--s2) var(--s2) var(--s4);
  }
  .head {
    justify-content: space-between;
    min-height: 44px;
  }
  .filters {
    gap: 0;
  }
  .more {
    padding: var(--s1);
    text-align: center;
  }
</style>
