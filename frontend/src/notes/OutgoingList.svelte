<!-- Notes as they would leave the machine. With onchoose, the user decides on each. -->
<script lang="ts">
  import type { Outgoing } from '../lib/types';
  import Choices from '../ui/Choices.svelte';
  import type { Action } from './notes';
  import NoteView from './NoteView.svelte';
  import { t } from './sharing.messages';

  let { items, onchoose }: { items: Outgoing[]; onchoose?: (id: string, action: Action) => void } = $props();
  const isHeld = ({ personal }: Outgoing): boolean => Boolean(personal?.length);
  const sorted = $derived([...items.filter(isHeld), ...items.filter((item) => !isHeld(item))]);
</script>

<ul class="panel divided">
  {#each sorted as item (item.note.id)}
    {const actions = $derived<Action[]>(isHeld(item) ? ['skip', 'redact', 'send'] : ['skip', 'send'])}
    <li class="padded row wrap">
      <div class="what">
        <!-- A lesson leaves without its quotations. -->
        <NoteView note={{ ...item.note, lesson: undefined }} showProject />
        {#if isHeld(item)}
          <p class="held small">
            {#if item.action === 'skip'}{t('heldBack')} ·{/if}
            {t('personal', { kinds: item.personal?.join(', ') ?? '' })}
          </p>
        {/if}
      </div>
      {#if onchoose}
        <Choices
          label={t('choice', { text: item.note.text })}
          value={item.action}
          options={actions.map((value) => ({ value, label: t(value) }))}
          onchange={(action) => onchoose(item.note.id, action as Action)}
        />
      {/if}
    </li>
  {/each}
</ul>

<style>
  .what {
    flex: 1 1 240px;
    min-width: 0;
  }
  .held {
    color: var(--warn);
  }
</style>
