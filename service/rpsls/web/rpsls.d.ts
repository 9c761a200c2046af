/** Fair rpsls matches from a browser or Node 20+. Data keeps the API's own snake_case names. */

export class Client {
  /** In a page that the service serves, `baseUrl` is `location.origin`. */
  constructor(baseUrl: string | URL, options?: ClientOptions);
  /** Open a match: for a friend, or with `pool` for a stranger, or with `opponent` against a bot. */
  create(terms?: Terms, options?: SeatOptions): Promise<Seat>;
  /** Take seat b of a friend's match. */
  join(id: string, invite: string, options?: SeatOptions & { name?: string | null }): Promise<Seat>;
  /** The seat that a token holds, at any point of its match. It accepts rounds that were played elsewhere. */
  seat(id: string, token: string, options?: SeatOptions): Promise<Seat>;
  /** Take up a saved seat, even one whose create or join was never answered. Then look at `seat.pending`. */
  resume(saved: SavedSeat, options?: SeatOptions): Promise<Seat>;
  /** Run matches for others. The key is all that a host keeps, and `newKey` makes one. */
  host(key: string): Host;
  /** The match now, unchecked. */
  match(id: string, options?: Abortable): Promise<Match>;
  /** The match with its rules and every finished round, unchecked. */
  transcript(id: string, options?: Abortable): Promise<Transcript>;
  /** The rematch that a seat has offered, or null. */
  findRematch(id: string, options?: Waiting): Promise<Match | null>;
  /** The match now and as it changes, unchecked. It may skip versions, reconnects, and ends with the match or signal. */
  watch(id: string, options?: Abortable): AsyncGenerator<Match, void>;
  /** A preset or a stored rule set, checked against its id. */
  ruleSet(id: string, options?: Abortable): Promise<RuleSet>;
  /** Store a rule set for good. The reply's `id` works as a `rule_set_id`. */
  storeRuleSet(ruleSet: RuleSetDraft, options?: Abortable): Promise<KnownRuleSet>;
  /** The report on a rule set, however wrong it is. For a stored one, give null and a `rule_set_id`. */
  validate(ruleSet: RuleSetDraft | null, options?: ValidateOptions): Promise<Report>;
  /** Decide one round. In a game of two sides, `a` is a move of the first. */
  resolve(a: string, b: string, rules?: Rules, options?: Abortable): Promise<Resolution>;
  /** Decide a throw of 2 to 1,000 players, given each one's move. */
  resolveGroup(throws: Record<string, string>, rules?: Rules, options?: Abortable): Promise<GroupResolution>;
  /** Whether a round (by default the last) opens its commitments and follows the match's rules. */
  verifyRound(match: Match, round?: Round | null, options?: Abortable): Promise<boolean>;
  /** A finished match's signed result. */
  receipt(id: string, options?: Abortable): Promise<string>;
  /** A receipt's claims, if its signature is good and it is for `audience`. In a page this needs https or localhost. */
  verifyReceipt(receipt: string, options?: ReceiptOptions & { audience?: string }): Promise<Claims>;
  tournament(id: string, options?: Abortable): Promise<Tournament>;
  /** The tournament now and as it changes, until it is over. */
  watchTournament(id: string, options?: Abortable): AsyncGenerator<Tournament, void>;
  joinTournament(id: string, invite: string, options?: Repeatable & { name?: string | null }): Promise<Entry>;
  /** A player's unfinished match, which `seat(match.id, token)` opens. A wait ends early if they will have no more. */
  tournamentSeat(id: string, token: string, options?: Waiting): Promise<TournamentSeat>;
  /** Leave a tournament, and resign any match under way in it. */
  withdraw(id: string, token: string, options?: Abortable): Promise<Tournament>;
}

export interface Seat {
  /** The match as last seen. Its rules, last round, scores, totals, sides and result have been checked. */
  readonly match: Match;
  readonly side: Side;
  /** In a game of two sides, the one that this seat has in the coming round, such as `Kicker`. */
  readonly sideName: string | null;
  /** The secret that acts for this seat. */
  readonly token: string;
  /** `BASE/#match=ID&token=TOKEN`, which opens this seat in a browser or in `rpsls play`. */
  readonly link: string;
  /** What a friend needs to join. Null for seat b, in a quick match and against a bot. */
  readonly invite: string | null;
  /** `BASE/#match=ID&invite=INVITE`, which a browser and `rpsls play` both open. */
  readonly inviteLink: string | null;
  /** What this seat may play in the coming round. */
  readonly moves: string[];
  /** The move of a round that was begun and not finished. `play(seat.pending)` finishes it. */
  readonly pending: string | null;
  /** Whether the match is waiting for this seat to choose a move. */
  readonly toMove: boolean;
  /** Whether the server has confirmed to this copy that it holds the pending move, and will reveal it. */
  readonly handedOver: boolean;
  /** What `save` is given. */
  readonly saved: SavedSeat;
  /** Play one round, waiting for the opponent as needed. Null if the match ends first, as by a timeout. */
  play(move: string, options?: MoveOptions): Promise<Round | null>;
  /** Send a move without waiting for the opponent. Unless it is held, `catchUp` must reveal it later, and in time. */
  submit(move: string, options?: MoveOptions): Promise<Match>;
  /** Send whatever the match now lacks from this seat, and give the rounds since `play` or `catchUp` last gave one. */
  catchUp(options?: Abortable): Promise<Round[]>;
  /** Give the server the pending move to reveal, in one attempt. With a synchronous `save` it works in `pagehide`. */
  handOver(options?: Abortable): Promise<Match>;
  /** Whether this copy had the opponent's commitment before it gave up its move, in one of its last 16 rounds. */
  sawCommitment(round: number): boolean;
  /** From now on, accept rounds that were played elsewhere. Call it before giving out the token or the link. */
  share(): Promise<void>;
  /** Give up. It may be called while `play` waits. With `keepalive`, the request outlives its page. */
  resign(options?: Abortable & { keepalive?: boolean }): Promise<Match>;
  /** Like `client.watch`, but each match is checked and becomes `seat.match`. It may run while `play` does. */
  watch(options?: Abortable): AsyncGenerator<Match, void>;
  /** Offer a rematch, or accept one. The new seat's match is `waiting` until both have asked. */
  rematch(options?: SeatOptions): Promise<Seat>;
  /** The rematch that either seat has offered, or null. */
  findRematch(options?: Waiting): Promise<Match | null>;
}

export interface Host {
  /** The host's public id, which is the audience of its receipts. */
  id(options?: Abortable): Promise<string>;
  /** Seat two players, or one and a bot. */
  createMatch(body: HostedMatchRequest, options?: Repeatable): Promise<HostedMatch>;
  match(id: string, options?: Abortable): Promise<HostedMatch>;
  /** The host's matches, newest first. */
  matches(options?: Abortable & { player?: string; finished?: boolean }): AsyncGenerator<HostedMatch, void>;
  /** End a match with no winner. */
  abort(id: string, options?: Abortable): Promise<Match>;
  /** Put a player in a pool, or renew their place. The reply's fields are null until they are paired. */
  queue(pool: string, player: string, body?: QueueRequest, options?: Waiting): Promise<Placement>;
  /** Take a player out of a pool. The reply has their match if it was too late. */
  leave(pool: string, player: string, options?: Abortable): Promise<Placement>;
  /** Erase a player's id, their name and the metadata of their matches. They leave whatever they are playing. */
  erasePlayer(player: string, options?: Abortable): Promise<void>;
  /** The host's events, oldest first. It reconnects, and ends with the signal. */
  events(options?: EventOptions): AsyncGenerator<HostEvent, void>;
  /** Like `client.verifyReceipt`, for this host's receipts only. */
  verifyReceipt(receipt: string, options?: ReceiptOptions): Promise<Claims>;
  /** The event in a webhook, which must be recent and signed for this host. `body` is exactly as it came. */
  verifyWebhook(
    body: string | Uint8Array | ArrayBuffer,
    headers: Headers | Record<string, string | string[] | undefined>,
    options?: Abortable,
  ): Promise<HostEvent>;
  /** How the host's finished matches on one rule set were played, beside optimal play. */
  stats(options?: Abortable & { ruleSetId?: string; days?: number }): Promise<Stats>;
  createTournament(body: TournamentRequest, options?: Repeatable): Promise<HostedTournament>;
  tournament(id: string, options?: Abortable): Promise<HostedTournament>;
  startTournament(id: string, options?: Abortable): Promise<Tournament>;
  abortTournament(id: string, options?: Abortable): Promise<Tournament>;
  /** Take a player out of a tournament, and resign any match that they have under way in it. */
  removePlayer(id: string, player: string, options?: Abortable): Promise<Tournament>;
}

export class ClientError extends Error {
  private constructor();
  /** The server's code, or `verification-failed`, `unreachable`, `bad-reply`, or another of the client's own. */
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

/** What these rounds add up to, and the result if they end the match. A seat checks this for you. */
export function scorelineOf(
  terms: Pick<Match, "best_of" | "first_to" | "max_rounds" | "sides">,
  rounds: Pick<Round, "outcome" | "weight">[],
  twoSided?: boolean,
): { rounds: number; score: Record<Side, number>; total: Record<Side, number>; result: Result | null };

/** 128 random bits, fit for a host's key or an idempotency key. */
export function newKey(): string;

export interface ClientOptions {
  apiKey?: string;
  /** How long to retry a failing request. Default: until the phase's deadline, but from 10 to 300 seconds. */
  retrySeconds?: number;
  /** Called when the server stops answering, with the error, and when it answers again. */
  onConnection?: (connected: boolean, error: ClientError | null) => void;
}

export interface Abortable {
  signal?: AbortSignal;
}

export interface Waiting extends Abortable {
  /** How many seconds to wait for the answer to change, which may be `Infinity`. Default: 0. */
  wait?: number;
}

export interface Repeatable extends Abortable {
  /** An idempotency key: the same call with the same key gives the same reply. Default: a new one. */
  key?: string;
}

export interface MoveOptions extends Abortable {
  /** Let the server hold the move and reveal it. This seat then trusts the server with it. */
  held?: boolean;
}

export interface EventOptions extends Abortable {
  /** Where to start. Default: at the oldest event. */
  cursor?: string | null;
  /** Called with a cursor once every event before it has been dealt with. */
  save?: (cursor: string) => unknown;
  /** False ends the iteration at the newest event. */
  wait?: boolean;
}

export interface ReceiptOptions extends Abortable {
  /** The keys to trust, as `/.well-known/jwks.json` gives them. Default: the server's. */
  keys?: { keys: object[] };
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
  readonly held: {
    readonly seat: Side;
    readonly token: string;
    readonly invite: string | null;
    readonly terms: { readonly id: string };
  } | null;
}

export interface Rules {
  rule_set_id?: string | null;
  rule_set?: RuleSetDraft | null;
}

export interface ValidateOptions extends Abortable {
  rule_set_id?: string | null;
  out_of?: number | null;
  /** The limits on its repair. */
  repair?: object | null;
}

export interface GameTerms extends Rules {
  best_of?: number | null;
  turn_seconds?: number | null;
  start_seconds?: number | null;
  max_rounds?: number | null;
  rounds?: number | null;
  first_to?: number | null;
  sides?: Match["sides"] | null;
}

export interface Terms extends GameTerms {
  name?: string | null;
  pool?: string | null;
  opponent?: "optimal" | "adaptive" | "scripted" | null;
  opponent_moves?: string[] | null;
}

export interface Hosting {
  no_show?: "forfeit" | "void" | null;
  rematch?: boolean | null;
  notify?: ("match.started" | "round.finished" | "match.finished")[] | null;
  webhook?: string | null;
}

export interface HostedPlayer {
  player: string;
  name?: string | null;
}

export interface HostedMatchRequest extends GameTerms, Hosting {
  a: HostedPlayer;
  b?: HostedPlayer | null;
  opponent?: Terms["opponent"];
  opponent_moves?: string[] | null;
  metadata?: Record<string, string> | null;
}

export interface QueueRequest extends GameTerms, Hosting {
  name?: string | null;
  rating?: number | null;
  rating_range?: number | null;
  stay_seconds?: number | null;
  /** The player's last match from this pool, to queue again. */
  after?: string | null;
}

export interface TournamentRequest extends GameTerms, Hosting {
  name?: string | null;
  format: "round-robin" | "swiss" | "knockout";
  players?: HostedPlayer[] | null;
  stages?: number | null;
  rank_by?: "points" | "rounds" | null;
  metadata?: Record<string, string> | null;
}

export type Side = "a" | "b";

export interface Match {
  id: string;
  rule_set_id: string;
  /** Null in a race. */
  best_of: number | null;
  turn_seconds: number;
  start_seconds: number;
  max_rounds: number;
  rounds: number | null;
  first_to: number | null;
  sides: "alternate" | "fixed";
  opponent: string | null;
  rematch_of: string | null;
  /** The seat that cancelled this match, or declined it. */
  cancelled_by: Side | null;
  offered_by: Side | null;
  host: string | null;
  no_show: "forfeit" | "void";
  metadata: Record<string, string>;
  tournament: string | null;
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
  player: string | null;
  joined: boolean;
  /** How many rounds this seat has won. */
  score: number;
  /** The sum of those rounds' weights. */
  total: number;
  /** Its side in this round, in a game of two sides. */
  side: string | null;
  committed: boolean;
  revealed: boolean;
  commitment: string | null;
}

export interface Round {
  round: number;
  outcome: Side | "draw";
  text: string;
  /** What the winner gains, and 0 for a draw. */
  weight: number;
  a: Play;
  b: Play;
}

export interface Play {
  move: string;
  move_as_sent: string;
  salt: string;
  commitment: string;
  /** Whether the server had the move before both commitments were in. */
  held: boolean;
  side: string | null;
}

export interface Result {
  outcome: Side | "draw" | "void";
  reason: string;
}

export interface Transcript {
  match: Match;
  rule_set: RuleSet;
  rounds: Round[];
  receipt: string | null;
}

export interface Claims {
  /** The match's id. */
  sub: string;
  /** The host's id, or `public`. */
  aud: string;
  rule_set_id: string;
  terms: Pick<Match, "best_of" | "turn_seconds" | "start_seconds" | "max_rounds" | "rounds" | "first_to" | "sides">;
  metadata: Match["metadata"];
  tournament: string | null;
  rematch_of: string | null;
  result: Result;
  finished_at: string;
  seats: Record<Side, Pick<SeatView, "player" | "name" | "score" | "total">>;
  /** The kind of bot in seat b. */
  opponent: string | null;
  rounds_played: number;
  rounds_sha256: string;
}

export interface HostedMatch {
  match: Match;
  /** A bot's seat has none. */
  tokens: { a: string; b: string | null };
}

export interface Stats {
  rule_set_id: string;
  days: number;
  matches: number;
  rounds: number;
  /** How many matches ended for each reason. */
  endings: Record<string, number>;
  moves: MoveStats[];
  best_replies: string[];
}

export interface MoveStats {
  name: string;
  side: string | null;
  picks: number;
  pick_rate: number | null;
  win_rate: number | null;
  optimal_share: number | null;
  payoff: number | null;
}

export type Placement = { match: Match; seat: Side; token: string } | { match: null; seat: null; token: null };

export interface HostEvent {
  id: string;
  type: string;
  match: Match | null;
  tournament: Tournament | null;
  receipt: string | null;
}

export interface Tournament {
  id: string;
  host: string;
  name: string | null;
  format: TournamentRequest["format"];
  status: "open" | "running" | "finished" | "aborted";
  rank_by: "points" | "rounds";
  version: number;
  rule_set_id: string;
  terms: Claims["terms"];
  planned_stages: number;
  /** Those that have begun. */
  stages: { number: number; pairings: Pairing[] }[];
  standings: Standing[];
  winner: string | null;
  end_reason: "played-out" | "stopped" | "given-up" | "expired" | null;
  /** If it is open, when it ends unless it changes. If it is over, when it is deleted. */
  expires_at: string | null;
  /** Those who left before the start. */
  departed: Pick<Standing, "player" | "name" | "joined" | "left">[];
  /** Of the rules that rank it: 2, or 1 for those of release 1.1.0. */
  edition: number;
  /** The most that a round is worth, if totals count. */
  max_weight: number | null;
}

export interface Pairing {
  a: string;
  /** Null for a bye. */
  b: string | null;
  match_ids: string[];
  result: Result | null;
  score: Record<Side, number> | null;
  rounds_played: number | null;
  total: Record<Side, number> | null;
}

export interface Standing {
  rank: number;
  player: string;
  name: string | null;
  points: number;
  wins: number;
  draws: number;
  losses: number;
  rounds_won: number;
  rounds_lost: number;
  tiebreak: number;
  withdrawn: boolean;
  left: "withdrew" | "removed" | null;
  /** 1 for the first player to be listed or to join, and so on. */
  joined: number;
  total_won: number | null;
  total_lost: number | null;
}

export interface HostedTournament {
  tournament: Tournament;
  /** By player. */
  tokens: Record<string, string>;
  invite: string;
}

export interface Entry {
  tournament: Tournament;
  player: string;
  token: string;
}

export interface TournamentSeat {
  /** With only this player's pairings and row of the table. */
  tournament: Tournament;
  player: string;
  match: Match | null;
  seat: Side | null;
  /** Whether the player will have no more matches. */
  done: boolean;
}

export interface Move {
  name: string;
  aliases: string[];
  gesture: string | null;
}

/** One with two sides has `sides` and `payoffs`, and its `moves`, `rules` and `ties` are empty. */
export interface RuleSet {
  name: string | null;
  credit: string | null;
  out_of: number | null;
  moves: Move[];
  rules: { winner: string; loser: string; verb: string; weight: number }[];
  ties: string[][];
  unlisted: "error" | "tie";
  sides: { name: string; moves: Move[] }[] | null;
  payoffs: number[][] | null;
}

export type MoveDraft = string | { name: string; aliases?: string[] | null; gesture?: string | null };

/** It has `rules`, or else `sides` and `payoffs`. */
export interface RuleSetDraft {
  name?: string | null;
  credit?: string | null;
  out_of?: number | null;
  moves?: MoveDraft[] | null;
  rules?: { winner: string; loser: string; verb?: string | null; weight?: number | null }[] | null;
  ties?: string[][] | null;
  unlisted?: "error" | "tie" | null;
  sides?: { name: string; moves: MoveDraft[] }[] | null;
  payoffs?: number[][] | null;
}

export interface KnownRuleSet {
  id: string;
  rule_set: RuleSet;
  balanced: boolean;
}

export interface Report {
  /** Null unless it is valid. */
  id: string | null;
  valid: boolean;
  balanced: boolean;
  findings: Finding[];
  rule_set: RuleSet;
  moves: { name: string; probability: string | null; probability_approx: number | null; [figure: string]: unknown }[];
  /** The other figures are in the OpenAPI document. */
  [figure: string]: unknown;
}

export interface Resolution {
  outcome: Side | "draw";
  a: string;
  b: string;
  text: string;
  weight: number;
}

export interface GroupResolution {
  players: { player: string; move: string; wins: number; losses: number; net: number }[];
  survivors: string[];
}

export interface Finding {
  code: string;
  severity: "error" | "warning";
  message: string;
  moves: string[];
  location: string | null;
}
