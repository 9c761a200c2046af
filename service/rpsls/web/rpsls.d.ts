/** Fair rpsls matches from a browser or Node 20+. Data keeps the API's own snake_case names. */

export class Client {
  /** In a page that the service serves, `baseUrl` is `location.origin`. */
  constructor(baseUrl: string | URL, options?: ClientOptions);
  /** Open a match: for a friend, or with `pool` for a stranger, or with `opponent` against a bot. */
  create(terms?: Terms, options?: SeatOptions): Promise<Seat>;
  /** Take seat b of a friend's match. */
  join(id: string, invite: string, options?: SeatOptions & { name?: string | null }): Promise<Seat>;
  /** Take up a saved seat, even one whose create or join was never answered. Then look at `seat.pending`. */
  resume(saved: SavedSeat, options?: SeatOptions): Promise<Seat>;
  /** The match now and as it changes, unchecked. It may skip versions, reconnects, and ends with the match or signal. */
  watch(id: string, options?: Abortable): AsyncGenerator<Match, void>;
  /** A preset or a stored rule set, checked against its id. */
  ruleSet(id: string, options?: Abortable): Promise<RuleSet>;
  /** Whether a round (by default the last) opens its commitments and follows the match's rules. */
  verifyRound(match: Match, round?: Round | null): Promise<boolean>;
}

export interface Seat {
  /** The match as last seen. Its rules, last round, score and result have been checked. */
  readonly match: Match;
  readonly side: Side;
  /** What a friend needs to join. Null for seat b, in a quick match and against a bot. */
  readonly invite: string | null;
  /** `BASE/#match=ID&invite=INVITE`, which a browser and `rpsls play` both open. */
  readonly inviteLink: string | null;
  readonly moves: string[];
  /** The move of a round that was begun and not finished. `play(seat.pending)` finishes it. */
  readonly pending: string | null;
  /** What `save` is given. */
  readonly saved: SavedSeat;
  /** Play one round, waiting for the opponent as needed. Null if the match ends first, as by a timeout. */
  play(move: string, options?: Abortable): Promise<Round | null>;
  /** Give up. It may be called while `play` waits. */
  resign(options?: Abortable): Promise<Match>;
  /** Like `client.watch`, but each match is checked and becomes `seat.match`. It may run while `play` does. */
  watch(options?: Abortable): AsyncGenerator<Match, void>;
}

export class ClientError extends Error {
  private constructor();
  /** The server's code, or `verification-failed`, `unreachable`, `bad-reply`, `move-pending` or `unreadable-seat`. */
  readonly code: string;
  /** The HTTP status of a refusal. */
  readonly status: number | null;
  readonly field: string | null;
  readonly findings: Finding[];
  /** Seconds after which to try again, or null if that would not help. */
  readonly retryAfter: number | null;
}

/** The commitment to a move, for checking by hand. `play` does this for you. */
export function commitmentTo(play: {
  id: string;
  rule_set_id: string;
  round: number;
  seat: Side;
  salt: string;
  move: string;
}): string;

export interface ClientOptions {
  apiKey?: string;
  /** How long to retry a failing request. Default: until the phase's deadline, but from 10 to 300 seconds. */
  retrySeconds?: number;
}

export interface Abortable {
  signal?: AbortSignal;
}

export interface SeatOptions extends Abortable {
  /** Called, and awaited, whenever the saved seat changes, and before any request that depends on the change. */
  save?: (saved: SavedSeat) => unknown;
}

/** Plain JSON that holds secrets. The fields that are not listed here are the client's own. */
export interface SavedSeat {
  readonly format: number;
  readonly server: string;
  /** Null until the create or join has been answered. */
  readonly held: { readonly seat: Side; readonly terms: { readonly id: string } } | null;
}

export interface Terms {
  rule_set_id?: string | null;
  rule_set?: RuleSetDraft | null;
  best_of?: number | null;
  turn_seconds?: number | null;
  start_seconds?: number | null;
  max_rounds?: number | null;
  name?: string | null;
  pool?: string | null;
  opponent?: "optimal" | "adaptive" | null;
}

export type Side = "a" | "b";

export interface Match {
  id: string;
  rule_set_id: string;
  best_of: number;
  turn_seconds: number;
  start_seconds: number;
  max_rounds: number;
  opponent: string | null;
  status: "waiting" | "committing" | "revealing" | "finished";
  version: number;
  round: number;
  deadline: string | null;
  server_time: string;
  finished_at: string | null;
  expires_at: string;
  seats: Record<Side, SeatView>;
  last_round: Round | null;
  result: Result | null;
}

export interface SeatView {
  name: string | null;
  joined: boolean;
  score: number;
  committed: boolean;
  revealed: boolean;
  commitment: string | null;
}

export interface Round {
  round: number;
  outcome: Side | "draw";
  text: string;
  a: Play;
  b: Play;
}

export interface Play {
  move: string;
  move_as_sent: string;
  salt: string;
  commitment: string;
}

export interface Result {
  outcome: Side | "draw" | "void";
  reason: string;
}

export interface RuleSet {
  name: string | null;
  credit: string | null;
  moves: { name: string; aliases: string[]; gesture: string | null }[];
  rules: { winner: string; loser: string; verb: string; weight: number }[];
  ties: string[][];
  unlisted: "error" | "tie";
}

export interface RuleSetDraft {
  name?: string | null;
  credit?: string | null;
  moves?: (string | { name: string; aliases?: string[] | null; gesture?: string | null })[] | null;
  rules: { winner: string; loser: string; verb?: string | null; weight?: number | null }[];
  ties?: string[][] | null;
  unlisted?: "error" | "tie" | null;
}

export interface Finding {
  code: string;
  severity: "error" | "warning";
  message: string;
  moves: string[];
  location: string | null;
}
