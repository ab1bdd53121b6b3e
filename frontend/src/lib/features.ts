import type { Component } from 'svelte';
import type { Entry, Project, Task } from './types';

export type Icon = Component<{ size?: number; class?: string }>;

/** A component that is fetched when it is first shown. Lower orders come first. */
export interface Part<Props extends object = Record<never, never>> {
  order: number;
  load: () => Promise<{ default: Component<Props> }>;
}

export interface SettingsPane extends Part {
  id: string;
  title: () => string;
  icon: Icon;
}

export interface MenuItem {
  label: string;
  icon: Icon;
  danger?: boolean;
  run: () => unknown;
}

/** What a folder adds to the three surfaces: the default export of its feature.ts. */
export interface Feature {
  headerItems?: Part[];
  homeSections?: Part[];
  /** Steps with an order under 100 come before the choice of projects, the rest after it. */
  welcomeSteps?: Part[];
  /** Shown beside a task that is stopped or open. */
  taskActions?: Part<{ task: Task }>[];
  /** Sections with an order under 100 stand above the project's feed, the rest below it. */
  projectSections?: Part<{ project: Project }>[];
  projectMenu?: { order: number; items: (project: Project) => MenuItem[] }[];
  settingsPanes?: SettingsPane[];
  /** Shown at the foot of another folder's pane. */
  settingsGroups?: (Part & { pane: string })[];
  /** Shown with each session of an open card, beside Forget. */
  sessionActions?: Part<{ entry: Entry }>[];
}

const features = import.meta.glob<Feature>('../*/feature.ts', { eager: true, import: 'default' });

export function parts<Slot extends keyof Feature>(slot: Slot): NonNullable<Feature[Slot]> {
  const all = Object.values(features).flatMap((feature): { order: number }[] => feature[slot] ?? []);
  return all.sort((a, b) => a.order - b.order) as NonNullable<Feature[Slot]>;
}
