<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { DropdownMenu } from 'bits-ui';
  import { t } from '../lib/common.messages';
  import type { Icon } from '../lib/features';

  interface Props {
    label: string;
    /** What the empty value is called. */
    all: string;
    icon: Icon;
    value?: string;
    options: { id: string; name: string }[];
    /** Lets the value be a list, with commas. */
    several?: boolean;
    onchange: (value: string) => void;
  }
  let { label, all, icon: Glyph, value = '', options, several = false, onchange }: Props = $props();
  const ids = $derived((several ? value.split(',') : [value]).filter(Boolean));
  const chosen = $derived(
    ids.map((id) => options.find((option) => option.id === id)?.name ?? t('notFound')).join(', '),
  );

  function toggle(id: string): void {
    const next = ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id];
    onchange(id && next.join());
  }
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger class={['btn quiet chip', { chosen }]} aria-label={chosen ? `${label}: ${chosen}` : label}>
    <Glyph size={13} /><bdi class="truncate">{chosen || label}</bdi><ChevronDown size={12} />
  </DropdownMenu.Trigger>
  <DropdownMenu.Content class="menu" align="end" sideOffset={4} preventScroll={false} aria-label={label}>
    {#if several}
      {#each [{ id: '', name: all }, ...options] as { id, name } (id)}
        {const checked = $derived(id ? ids.includes(id) : !value)}
        <DropdownMenu.CheckboxItem
          class="menu-item"
          textValue={name}
          closeOnSelect={!id}
          bind:checked={() => checked, () => toggle(id)}
        >
          <bdi class="grow truncate">{name}</bdi>
          {#if checked}<Check size={14} />{/if}
        </DropdownMenu.CheckboxItem>
      {/each}
    {:else}
      <DropdownMenu.RadioGroup bind:value={() => value, onchange}>
        {#each [{ id: '', name: all }, ...options] as option (option.id)}
          <DropdownMenu.RadioItem class="menu-item" value={option.id} textValue={option.name}>
            <bdi class="grow truncate">{option.name}</bdi>
            {#if option.id === value}<Check size={14} />{/if}
          </DropdownMenu.RadioItem>
        {/each}
      </DropdownMenu.RadioGroup>
    {/if}
  </DropdownMenu.Content>
</DropdownMenu.Root>

<style>
  :global(.btn.chip) {
    max-width: 180px;
    padding: 0 var(--s2);
  }
  :global(.btn.quiet.chip.chosen) {
    background: var(--accent-soft);
    color: var(--accent-text);
  }
</style>
