import type { Context } from "./job.ts";

/** Work in a fixed number of chunks, which any thread may do in any order. */
export interface Phase {
  readonly chunks: number;
  /** Runs before the first chunk that this thread takes. */
  begin?(): void;
  work(chunk: number): void;
}

/** Each shared integer has a cache line to itself. */
const LINE = 16;
const TICKET = 0;
const DONE = LINE;
const SLEEPERS = 2 * LINE;
const FIRST_MEMBER = 3 * LINE;
/** A ticket is a serial number times this, plus the phase's position. */
const KINDS = 8;
const DISMISSED = KINDS - 1;
/** About 0.1 ms, which outlasts the gaps between phases. */
const SPINS = 20_000;
const LEADER_NAP_MS = 4;

export function crewBytes(mostChunks: number, threads: number): number {
  return 4 * (FIRST_MEMBER + LINE * (threads + mostChunks));
}

/**
 * One thread's part in a team that shares phases through memory. Member 0 leads, and does every chunk that nobody else
 * has claimed, so helpers may come late or never. A phase cannot end while a chunk is claimed and unfinished, and its
 * chunks cannot be claimed once it has ended, so whoever holds a claim reads that phase's orders.
 */
export class Crew {
  private readonly words: Int32Array;
  private readonly phases: readonly Phase[];
  private readonly member: number;
  private readonly size: number;
  private ticket = 0;
  private canSleep = true;

  constructor(words: Int32Array, phases: readonly Phase[], member: number, size: number) {
    this.words = words;
    this.phases = phases;
    this.member = member;
    this.size = size;
  }

  /** Leads one phase to its end. Its pauses throw if the run is cancelled or a helper has died. */
  async lead(phase: Phase, context: Context): Promise<void> {
    this.words[DONE] = 0;
    this.announce(this.phases.indexOf(phase));
    this.claimChunks();
    for (let done = Atomics.load(this.words, DONE); done < phase.chunks; done = Atomics.load(this.words, DONE)) {
      if (!this.awaitChange(DONE, done, LEADER_NAP_MS)) await context.pause();
    }
  }

  /** Whether a member took a chunk of the phase just led. */
  tookPart(member: number): boolean {
    return this.words[FIRST_MEMBER + member * LINE] === this.ticket;
  }

  dismiss(): void {
    this.announce(DISMISSED);
  }

  /** Joins each phase until the leader dismisses the crew. */
  help(): void {
    for (;;) {
      this.ticket = Atomics.load(this.words, TICKET);
      if ((this.ticket & (KINDS - 1)) === DISMISSED) return;
      this.claimChunks();
      this.awaitChange(TICKET, this.ticket, Infinity);
    }
  }

  private announce(kind: number): void {
    this.ticket = ((this.ticket | (KINDS - 1)) + 1 + kind) | 0;
    Atomics.store(this.words, TICKET, this.ticket);
    this.wakeSleepers(TICKET);
  }

  /** Each member starts at its own place, so that it mostly meets the same chunks again while they are in its cache. */
  private claimChunks(): void {
    const { words, ticket, member, size } = this;
    const phase = this.phases[ticket & (KINDS - 1)];
    const start = Math.floor((member * phase.chunks) / size);
    let done = 0;
    for (let step = 0; step < phase.chunks; step++) {
      const chunk = (start + step) % phase.chunks;
      if (size > 1 && !this.claim(FIRST_MEMBER + (size + chunk) * LINE)) continue;
      if (done++ === 0) {
        words[FIRST_MEMBER + member * LINE] = ticket;
        phase.begin?.();
      }
      phase.work(chunk);
    }
    if (done === 0) return;
    Atomics.add(words, DONE, done);
    if (member > 0) this.wakeSleepers(DONE);
  }

  private claim(place: number): boolean {
    const { words, ticket } = this;
    const last = words[place];
    return ((ticket - last) | 0) > 0 && Atomics.compareExchange(words, place, last, ticket) === last;
  }

  private wakeSleepers(place: number): void {
    if (Atomics.load(this.words, SLEEPERS) > 0) Atomics.notify(this.words, place);
  }

  /** Spins briefly and then sleeps. Returns whether the word changed. */
  private awaitChange(place: number, value: number, mostMs: number): boolean {
    const { words } = this;
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(words, place) !== value) return true;
    if (!this.canSleep) return false;
    Atomics.add(words, SLEEPERS, 1);
    try {
      return Atomics.wait(words, place, value, mostMs) !== "timed-out";
    } catch {
      // A browser's main thread may not block.
      this.canSleep = false;
      return false;
    } finally {
      Atomics.sub(words, SLEEPERS, 1);
    }
  }
}
