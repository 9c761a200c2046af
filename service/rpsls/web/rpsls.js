// Fair rpsls matches from a browser or Node 20+. It is one file with no dependencies, so that a page can import it or
// a project can keep a copy. rpsls.d.ts documents what it exports.
// It mirrors rpsls.client in Python, and each opens the other's saved seats.

const FORMAT = 2;
const SEATS = ["a", "b"];
const TERMS = [
  "id",
  "rule_set_id",
  "best_of",
  "turn_seconds",
  "start_seconds",
  "max_rounds",
  "rounds",
  "first_to",
  "sides",
];
// Weights have six decimals, so a sum that is rounded to millionths is exact.
const UNIT = 1e6;
const NO_ROUNDS = { rounds: 0, score: { a: 0, b: 0 }, total: { a: 0, b: 0 } };
// A key that the server withdraws is trusted for at most this much longer.
const KEYS_KEPT_SECONDS = 300;
const HASH = /^[0-9a-f]{64}$/;
const TEMPORARY = [408, 429, 502, 503, 504];
// A server that loses its latest writes goes back a round or two, and the seat then plays those rounds as before.
const TURNS_KEPT = 16;
const RETRY_SECONDS = 10;
const MAX_RETRY_SECONDS = 300;
const MAX_WAIT_SECONDS = 25;
// With `onConnection`, a wait lasts this long and its reply may be as late again, so a dead link is noticed soon.
const HEARTBEAT_SECONDS = 4;
// A reply that comes early with no news means a busy server, so the next request is put off by this long.
const PAUSE_SECONDS = 0.25;
// A copy of a webhook that is sent again later than this is refused.
const WEBHOOK_SECONDS = 300;

export class ClientError extends Error {
  name = "ClientError";

  constructor(code, detail, { status = null, field = null, findings = [], retryAfter = null, cause } = {}) {
    super(detail, { cause });
    Object.assign(this, { code, status, field, findings, retryAfter });
  }
}

export class Client {
  #transport;

  constructor(baseUrl, options = {}) {
    this.#transport = new Transport(baseUrl, options);
  }

  create(terms = {}, options = {}) {
    return this.#apply(null, terms, options);
  }

  join(id, invite, { name, ...options } = {}) {
    return this.#apply(id, { invite, name }, options);
  }

  async seat(id, token, options = {}) {
    const headers = bearer(token);
    const { match, seat } = await this.#transport.call("GET", route`/v1/matches/${id}/seat`, { ...options, headers });
    checking(() => checkSeating({ id }, match, SEATS.includes(seat)));
    const held = { seat, token, invite: null, terms: termsOf(match), shared: true };
    return Seat.open(this.#transport, { request: null, held, turns: [] }, options, match);
  }

  async resume(saved, options = {}) {
    const seated = saved?.held ? saved.held.terms?.id && saved.held.terms.rule_set_id : saved?.request?.key;
    if (!seated || ![1, FORMAT].includes(saved.format) || !Array.isArray(saved.turns)) {
      throw new ClientError("unreadable-seat", `This is not a saved seat of format ${FORMAT} or earlier`);
    }
    return Seat.open(this.#transport, upgraded(saved), options);
  }

  host(key) {
    return new Host(this, this.#transport, key);
  }

  match(id, { signal } = {}) {
    return this.#transport.call("GET", route`/v1/matches/${id}`, { signal });
  }

  watch(id, { signal } = {}) {
    const look = (query) => this.#transport.send("GET", route`/v1/matches/${id}`, { query, signal });
    return follow(look, signal);
  }

  transcript(id, { signal } = {}) {
    return this.#transport.call("GET", route`/v1/matches/${id}/transcript`, { signal });
  }

  findRematch(id, options = {}) {
    return findRematch(this.#transport, id, options);
  }

  async ruleSet(id, { signal } = {}) {
    return copy((await this.#transport.game(id, signal)).ruleSet);
  }

  resolve(a, b, rules = {}, { signal } = {}) {
    return this.#transport.call("POST", "/v1/resolve", { body: { ...rules, a, b }, signal });
  }

  resolveGroup(throws, rules = {}, { signal } = {}) {
    return this.#transport.call("POST", "/v1/resolve/group", { body: { ...rules, throws }, signal });
  }

  validate(ruleSet, { signal, ...options } = {}) {
    return this.#transport.call("POST", "/v1/validate", { body: { rule_set: ruleSet, ...options }, signal });
  }

  storeRuleSet(ruleSet, { signal } = {}) {
    return this.#transport.call("POST", "/v1/rule-sets", { body: ruleSet, signal });
  }

  async verifyRound(match, round = match.last_round, { signal } = {}) {
    const game = await this.#transport.game(match.rule_set_id, signal);
    try {
      checking(() => checkRound(match, game, round));
      return true;
    } catch {
      return false;
    }
  }

  async receipt(id, { signal } = {}) {
    return (await this.#transport.call("GET", route`/v1/matches/${id}/receipt`, { signal })).receipt;
  }

  async verifyReceipt(receipt, { audience, keys, signal } = {}) {
    if (keys != null && !Array.isArray(keys.keys)) {
      throw new ClientError("malformed", "`keys` is not a JSON Web Key Set", { field: "keys" });
    }
    const { header, claims, signed, signature } = parseReceipt(receipt);
    const key = (keys ?? (await this.#transport.keys(header.kid, signal))).keys.find(({ kid }) => kid === header.kid);
    insist(key, "The receipt is not signed by a known key");
    insist(header.alg === "ES256" && (await verifyES256(key, signature, signed)), "The receipt's signature is wrong");
    insist(audience == null || claims.aud === audience, `The receipt is for ${claims.aud}, and not for ${audience}`);
    return claims;
  }

  tournament(id, { signal } = {}) {
    return this.#transport.call("GET", route`/v1/tournaments/${id}`, { signal });
  }

  watchTournament(id, { signal } = {}) {
    const look = (query) => this.#transport.send("GET", route`/v1/tournaments/${id}`, { query, signal });
    return follow(look, signal);
  }

  joinTournament(id, invite, { name, key = newKey(), signal } = {}) {
    const request = { body: { invite, name }, headers: { "Idempotency-Key": key }, signal };
    return this.#transport.call("POST", route`/v1/tournaments/${id}/join`, request);
  }

  tournamentSeat(id, token, { wait, signal } = {}) {
    const ask = (query) =>
      this.#transport.call("GET", route`/v1/tournaments/${id}/seat`, { query, headers: bearer(token), signal });
    return poll(ask, ({ match, done }) => match || done, wait, signal);
  }

  withdraw(id, token, { signal } = {}) {
    return this.#transport.call("POST", route`/v1/tournaments/${id}/withdraw`, { headers: bearer(token), signal });
  }

  #apply(id, body, options) {
    const request = { key: newKey(), match_id: id, body };
    return Seat.open(this.#transport, { request, held: null, turns: [] }, options);
  }
}

// Format 1 has three terms fewer. Only a match of fixed length has more `best_of` than `max_rounds`.
function upgraded(saved) {
  if (saved.format === FORMAT || !saved.held) return { ...saved, format: FORMAT };
  const { terms } = saved.held;
  const rounds = terms.best_of > terms.max_rounds ? terms.max_rounds : null;
  const held = { ...saved.held, terms: { ...terms, rounds, first_to: null, sides: "alternate" } };
  return { ...saved, format: FORMAT, held };
}

function findRematch(transport, id, { wait, headers, signal }) {
  const ask = (query) =>
    transport.call("GET", route`/v1/matches/${id}/rematch`, { query, headers, signal }).catch((error) => {
      if (error.code !== "no-rematch") throw error;
      return null;
    });
  return poll(ask, Boolean, wait, signal);
}

// A player's side of the protocol. What always holds:
// - A secret is saved before the request that depends on it.
// - A round has one move and salt, and is revealed under one commitment of the opponent's, however often it is sent.
// - Every match that the seat shows has been checked against the seat's own record.
class Seat {
  #transport;
  #state;
  #hook;
  #written;
  #saving = Promise.resolve();
  #game;
  #match;
  #seenAt;
  // The turn whose opening the server is known to hold, which the match does not show.
  #delivered;

  static async open(transport, state, { save, signal }, match) {
    const seat = new Seat();
    [seat.#transport, seat.#hook] = [transport, save];
    seat.#state = copy({ format: FORMAT, ...state, server: transport.url });
    await seat.#save();
    const look = () => (state.held ? transport.send("GET", seat.#path, { signal }) : seat.#sit(signal));
    match ??= await transport.retrying(look, signal);
    seat.#game = await transport.game(seat.#state.held.terms.rule_set_id, signal);
    await seat.#accept(match, signal);
    return seat;
  }

  get match() {
    return this.#match;
  }

  get side() {
    return this.#state.held.seat;
  }

  get sideName() {
    return this.#game.sideNames[this.#comingSide];
  }

  get token() {
    return this.#state.held.token;
  }

  get link() {
    return `${this.#transport.url}/#match=${this.#match.id}&token=${this.token}`;
  }

  get invite() {
    return this.#state.held.invite;
  }

  get inviteLink() {
    return this.invite && `${this.#transport.url}/#match=${this.#match.id}&invite=${this.invite}`;
  }

  get moves() {
    return this.#game.moves(this.#comingSide);
  }

  get pending() {
    return this.#pendingTurn?.move ?? null;
  }

  get toMove() {
    return this.#match.status === "committing" && !this.pending && !this.#movedElsewhere;
  }

  get handedOver() {
    const turn = this.#pendingTurn;
    return Boolean(turn) && turn === this.#delivered && this.#match.seats[this.side].committed;
  }

  get saved() {
    return copy(this.#state);
  }

  sawCommitment(round) {
    const turn = this.#find(round);
    return Boolean(turn?.opponent_commitment && !turn.held);
  }

  async play(move, { held, signal } = {}) {
    const turn = this.#choose(move, held);
    // Short enough that a connection which has gone dead is noticed within the turn.
    const wait = Math.min(Math.ceil(this.#match.turn_seconds / 3), MAX_WAIT_SECONDS);
    await this.#advanceUntil(() => turn.score || this.#isSuperseded(turn), wait, signal);
    this.#requireKept(turn);
    if (!turn.score) return null;
    const [played] = await this.#roundsFrom(turn.round, this.#match, signal);
    await this.#markReported(turn.round);
    return played;
  }

  async submit(move, { held, signal } = {}) {
    const turn = this.#choose(move, held);
    await this.#settle(signal);
    this.#requireKept(turn);
    return this.#match;
  }

  async catchUp({ signal } = {}) {
    await this.#settle(signal);
    const rounds = await this.#roundsFrom(this.#state.unreported ?? Infinity, this.#match, signal);
    if (rounds.length) await this.#markReported(rounds.at(-1).round);
    return rounds;
  }

  // Nothing before the request waits for a timer or the network, so it leaves even from a page that is closing.
  async handOver({ signal } = {}) {
    const turn = this.#pendingTurn;
    if (!turn) return this.#match;
    const { status, round, seats } = this.#match;
    if (status === "revealing" && round === turn.round && !seats[this.side].revealed) this.#lock(turn);
    if (!turn.opponent_commitment) turn.held = true;
    await this.#save();
    if (round === turn.round) await this.#put("move", turn, { signal, keepalive: true });
    return this.#match;
  }

  share() {
    this.#state.held.shared = true;
    return this.#save();
  }

  async resign({ signal, keepalive } = {}) {
    if (!this.#match.result) await this.#retrying(() => this.#write("POST", "/resign", { signal, keepalive }), signal);
    return this.#match;
  }

  watch({ signal } = {}) {
    const look = (query) => this.#send("GET", "", { query, signal });
    return follow(look, signal);
  }

  async rematch(options = {}) {
    const { seat, token, terms, shared } = this.#state.held;
    const request = { headers: bearer(token), signal: options.signal };
    const { match, ...given } = await this.#transport.call("POST", `${this.#path}/rematch`, request);
    checking(() => checkSeating({ ...terms, id: null, rematch_of: terms.id }, match, given.seat === seat));
    const held = { seat, token, invite: null, terms: termsOf(match), shared };
    return Seat.open(this.#transport, { request: null, held, turns: [] }, options, match);
  }

  findRematch({ wait, signal } = {}) {
    return findRematch(this.#transport, this.#match.id, { wait, headers: bearer(this.token), signal });
  }

  #choose(typed, held) {
    const move = this.#game.find(this.#comingSide, typed);
    const whose = this.sideName ? ` of ${this.sideName}` : "";
    if (!move) throw new ClientError("unknown-move", `"${typed}" is not a move${whose}`, { field: "move" });
    if (this.#match.result) throw new ClientError("wrong-phase", "The match is finished");
    if (this.#movedElsewhere) throw new ClientError("already-committed", "This seat has already moved in this round");
    if (this.pending && this.pending !== move) {
      throw new ClientError("move-pending", `${this.pending} is already chosen for this round. Play it again to go on`);
    }
    const turn = this.#pendingTurn ?? this.#begin(move, newKey());
    if (held && !turn.opponent_commitment) turn.held = true;
    return turn;
  }

  #begin(move, salt) {
    const { turns } = this.#state;
    turns.push({ round: (turns.at(-1)?.round ?? 0) + 1, move, salt, opponent_commitment: null, score: null });
    turns.splice(0, turns.length - TURNS_KEPT);
    return turns.at(-1);
  }

  // Whether another holder of the token moved first, so that this turn was dropped.
  #isSuperseded(turn) {
    return !turn.score && this.#find(turn.round) !== turn;
  }

  #requireKept(turn) {
    if (!this.#isSuperseded(turn)) return;
    throw new ClientError("already-committed", `This seat had already moved in round ${turn.round}`);
  }

  #drop(turn) {
    this.#state.turns = this.#state.turns.filter((kept) => kept !== turn);
  }

  #settle(signal) {
    return this.#advanceUntil((fresh) => fresh && !this.#owed, undefined, signal);
  }

  async #advanceUntil(done, wait, signal) {
    let fresh = false;
    const attempt = async () => {
      const [wasFresh, version] = [fresh, this.#match.version];
      fresh = false;
      await this.#advance(wasFresh, wait, signal);
      if (wasFresh && this.#match.version === version && !done(true)) await sleep(PAUSE_SECONDS, signal);
      fresh = true;
    };
    while (!done(fresh) && !this.#match.result) await this.#retrying(attempt, signal);
  }

  // What the match lacks from this seat, which after lost writes may belong to an earlier round.
  get #owed() {
    const { status, round, seats } = this.#match;
    const { committed, revealed } = seats[this.side];
    const turn = this.#find(round);
    if (status === "waiting") return this.side === "b" && this.#state.request ? "join" : null;
    if (!turn || revealed) return null;
    if (turn.held && !turn.opponent_commitment) return committed && this.#delivered === turn ? null : "move";
    if (status === "revealing") return "reveal";
    return committed ? null : "commitment";
  }

  // A reveal needs a `fresh` match, since the opponent's commitment may have changed while a request was failing.
  async #advance(fresh, wait, signal) {
    const { round, version } = this.#match;
    const [turn, owed] = [this.#find(round), this.#owed];
    const stale = owed === "reveal" && !fresh;
    if (owed === "reveal" && fresh) this.#lock(turn);
    await this.#save();
    if (owed === "join") await this.#accept(await this.#sit(signal), signal);
    else if (owed && !stale) await this.#put(owed, turn, { query: { wait }, signal });
    else await this.#send("GET", "", { query: fresh ? { after: version, wait } : {}, signal });
  }

  #lock(turn) {
    const { round, seats } = this.#match;
    const theirs = seats[other(this.side)].commitment;
    insist(seats[this.side].commitment === this.#commitment(turn), `Round ${round} lacks this seat's commitment`);
    insist(HASH.test(theirs), `Round ${round} lacks the opponent's commitment`);
    turn.opponent_commitment ??= theirs;
    insist(turn.opponent_commitment === theirs, `The opponent's commitment for round ${round} has changed`);
  }

  async #put(part, turn, options) {
    const body = part === "commitment" ? { commitment: this.#commitment(turn) } : { move: turn.move, salt: turn.salt };
    try {
      await this.#write("PUT", `/rounds/${turn.round}/${part}`, { ...options, body });
      if (part === "move") this.#delivered = turn;
    } catch (error) {
      const tooLate = ["already-committed", "commitment-mismatch"].includes(error.code);
      if (!tooLate || !this.#state.held.shared) throw error;
      this.#drop(turn);
      await this.#send("GET", "", { signal: options.signal });
      throw new ClientError("already-committed", `This seat had already moved in round ${turn.round}`, error);
    }
  }

  // Asks for the seat. The key makes it safe to ask again, whether the reply was lost or the write.
  async #sit(signal) {
    const { key, match_id: id, body } = this.#state.request;
    const path = id === null ? "/v1/matches" : route`/v1/matches/${id}/join`;
    const reply = await this.#transport.send("POST", path, { body, headers: { "Idempotency-Key": key }, signal });
    const { match, seat, token, invite = null } = reply;
    const asked = { ...body, id, rule_set_id: HASH.test(body.rule_set_id) ? body.rule_set_id : null };
    checking(() => checkSeating(asked, match, body.pool ? SEATS.includes(seat) : seat === (id === null ? "a" : "b")));
    this.#state.held ??= { seat, token, invite, terms: termsOf(match) };
    return match;
  }

  async #write(method, path, options) {
    try {
      await this.#send(method, path, options);
    } catch (error) {
      if (error.code !== "wrong-phase") throw error;
      await this.#send("GET", "", { signal: options.signal });
    }
  }

  async #send(method, path, options) {
    const before = this.#match;
    const request = { ...options, headers: bearer(this.token), slack: 5 };
    const send = () => this.#transport.send(method, this.#path + path, request);
    const match = await send().catch(async (error) => {
      const unseated = ["unknown-match", "wrong-token"].includes(error.code);
      if (!unseated || !this.#state.request || this.#match.result) throw error;
      await this.#sit(options.signal);
      return send();
    });
    await this.#accept(match, options.signal, before);
    return this.#match;
  }

  // Every match that the seat shows has passed through here. The first result that it sees is final.
  async #accept(match, signal, before = this.#match) {
    const { terms, shared } = this.#state.held;
    for (const term of TERMS) insist(match[term] === terms[term], `The match's ${term} has changed`);
    const counted = this.#state.turns.findLast((turn) => turn.score)?.round ?? 0;
    const missed = shared ? await this.#roundsFrom(counted + 1, match, signal) : [];
    // Requests may overlap, and a reply that was overtaken is not a sign of lost writes.
    if (this.#match?.result || (this.#match !== before && match.version < this.#match.version)) return;
    checking(() => {
      for (const played of missed) this.#adopt(played);
      const { last_round: played } = match;
      const scoreline = played ? this.#scorelineAfter(played) : NO_ROUNDS;
      checkScoreline(match, this.#game, scoreline);
      if (played) this.#record(played, scoreline);
    });
    [this.#match, this.#seenAt] = [match, Date.now()];
    await this.#save();
  }

  // Counts a round that another holder of the token may have played. It replaces this copy's own turn, unless the
  // server is known to have taken that turn.
  #adopt(played) {
    const turn = this.#find(played.round);
    if (turn && !(turn.opponent_commitment || turn === this.#delivered || this.#isOwn(played, turn))) this.#drop(turn);
    const { move_as_sent: move, salt } = played[this.side];
    if (played.round > (this.#state.turns.at(-1)?.round ?? 0)) this.#begin(move, salt).held = true;
    if (this.#find(played.round)) this.#record(played, this.#scorelineAfter(played));
  }

  #scorelineAfter(played) {
    const turn = this.#turn(played.round);
    this.#checkAgainstRecord(played);
    if (turn.score) return this.#counted(turn);
    return scorelineAfter(turn.round > 1 ? this.#counted(this.#turn(turn.round - 1)) : NO_ROUNDS, played);
  }

  // A seat that was saved in format 1 has no totals, since all of its rounds weigh the same.
  #counted({ round, score, total }) {
    const weight = this.#game.ruleSet.rules[0]?.weight ?? 0;
    return { rounds: round, score, total: total ?? { a: exact(score.a * weight), b: exact(score.b * weight) } };
  }

  #checkAgainstRecord(played) {
    const turn = this.#find(played.round);
    const theirs = played[other(this.side)];
    const differs = (seat) => `Round ${played.round} has another commitment for seat ${seat}`;
    if (turn) {
      insist(this.#isOwn(played, turn), differs(this.side));
      const kept = turn.opponent_commitment ?? (turn.held && theirs.commitment);
      insist(kept && theirs.commitment === kept, differs(other(this.side)));
    }
    checkRound(this.#state.held.terms, this.#game, played);
  }

  #isOwn(played, turn) {
    const { commitment, move } = played[this.side];
    // The server takes the same held move from two holders of a token, and keeps the first one's salt.
    return commitment === this.#commitment(turn) || (turn.held && move === turn.move);
  }

  #record(played, { score, total }) {
    const turn = this.#turn(played.round);
    if (!turn.score) this.#state.unreported ??= turn.round;
    Object.assign(turn, { score, total, opponent_commitment: played[other(this.side)].commitment });
    this.#state.request = null;
  }

  // The finished rounds from `first` on. Only the last is in the match, and earlier ones take a transcript.
  async #roundsFrom(first, { last_round: last }, signal) {
    if (!(last?.round >= first)) return [];
    if (last.round === first) return [last];
    const { rounds } = await this.#transport.call("GET", `${this.#path}/transcript`, {
      headers: bearer(this.token),
      signal,
    });
    return checking(() => {
      const wanted = [...rounds.slice(first - 1, last.round - 1), last];
      for (const [place, played] of wanted.entries()) {
        insist(played.round === first + place, `The transcript lacks round ${first + place}`);
        this.#checkAgainstRecord(played);
      }
      return wanted;
    });
  }

  async #markReported(round) {
    const before = this.#state.unreported;
    this.#state.unreported = this.#find(round + 1)?.score ? round + 1 : undefined;
    try {
      await this.#save();
    } catch (error) {
      // The caller never gets these rounds, so the next `catchUp` must give them.
      this.#state.unreported = before;
      throw error;
    }
  }

  get #pendingTurn() {
    const turn = this.#state.turns.at(-1);
    return turn && !turn.score && !this.#match.result ? turn : undefined;
  }

  // This seat's side in the round that it is playing, which after lost writes is later than the match's.
  get #comingSide() {
    const { round, result } = this.#match;
    const next = (this.#state.turns.at(-1)?.round ?? 0) + (result ? 0 : 1);
    return sideOf(this.#state.held.terms, this.side, this.#pendingTurn?.round ?? Math.max(round, next));
  }

  get #movedElsewhere() {
    return this.#match.seats[this.side].committed && !this.#find(this.#match.round);
  }

  #find(round) {
    return this.#state.turns.find((turn) => turn.round === round);
  }

  #turn(round) {
    const turn = this.#find(round);
    insist(turn, `This copy of the seat has no record of round ${round}`);
    return turn;
  }

  #commitment(turn) {
    return commitmentTo({ ...this.#state.held.terms, ...turn, seat: this.side });
  }

  get #path() {
    return route`/v1/matches/${this.#state.held.terms.id}`;
  }

  #retrying(attempt, signal) {
    const left = Date.parse(this.#match.deadline) - Date.parse(this.#match.server_time);
    return this.#transport.retrying(attempt, signal, this.#seenAt + left);
  }

  // One save at a time and in order. One that fails is tried again before the next request.
  #save() {
    const write = async () => {
      const text = JSON.stringify(this.#state);
      if (text !== this.#written) await this.#hook?.(JSON.parse(text));
      this.#written = text;
    };
    this.#saving = this.#saving.then(write, write);
    return this.#saving;
  }
}

// A backend or an organiser that runs matches for others.
class Host {
  #client;
  #transport;
  #key;
  #identity;

  constructor(client, transport, key) {
    [this.#client, this.#transport, this.#key] = [client, transport, key];
  }

  async id({ signal } = {}) {
    return (await this.#identify(signal)).id;
  }

  createMatch(body, options) {
    return this.#create("/matches", body, options);
  }

  match(id, { signal } = {}) {
    return this.#call("GET", route`/matches/${id}`, { signal });
  }

  async *matches({ player, finished, signal } = {}) {
    let cursor;
    do {
      const page = await this.#call("GET", "/matches", { query: { player, finished, cursor }, signal });
      yield* page.matches;
      cursor = page.next;
    } while (cursor);
  }

  abort(id, { signal } = {}) {
    return this.#call("POST", route`/matches/${id}/abort`, { signal });
  }

  queue(pool, player, body = {}, { wait, signal } = {}) {
    // Each request renews the player's place, so the next must come before the place runs out.
    const longest = Math.floor((body.stay_seconds ?? Infinity) / 2);
    const path = route`/pools/${pool}/players/${player}`;
    const ask = (query) => this.#call("PUT", path, { query: { wait: Math.min(query.wait, longest) }, body, signal });
    return poll(ask, (place) => place.match, wait, signal);
  }

  leave(pool, player, { signal } = {}) {
    return this.#call("DELETE", route`/pools/${pool}/players/${player}`, { signal });
  }

  async erasePlayer(player, { signal } = {}) {
    // A player may have many thousands of matches.
    await this.#call("DELETE", route`/players/${player}`, { signal, slack: 180, noContent: true });
  }

  async *events({ cursor, save, wait = true, signal } = {}) {
    const headers = { "X-Host-Key": this.#key };
    const read = () => {
      const query = { cursor, wait: wait ? MAX_WAIT_SECONDS : 0 };
      return this.#transport.send("GET", "/v1/host/events", { query, headers, signal });
    };
    try {
      for (;;) {
        const page = await (wait ? retrying(read, Infinity, signal) : this.#transport.retrying(read, signal));
        yield* page.events;
        if (page.next !== cursor) await save?.(page.next);
        cursor = page.next;
        if (page.events.length) continue;
        if (!wait) return;
        await sleep(PAUSE_SECONDS, signal);
      }
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  }

  async verifyReceipt(receipt, options = {}) {
    return this.#client.verifyReceipt(receipt, { ...options, audience: await this.id(options) });
  }

  async verifyWebhook(body, headers, { signal } = {}) {
    const content = typeof body === "string" || body instanceof ArrayBuffer || ArrayBuffer.isView(body);
    insist(content, "Give the webhook's body exactly as it came, as text or bytes, and not parsed");
    const text = typeof body === "string" ? body : new TextDecoder().decode(body);
    await checkWebhook((await this.#identify(signal)).webhook_secret, text, headers);
    return JSON.parse(text);
  }

  stats({ ruleSetId, days, signal } = {}) {
    return this.#call("GET", "/stats", { query: { rule_set_id: ruleSetId, days }, signal });
  }

  createTournament(body, options) {
    return this.#create("/tournaments", body, options);
  }

  tournament(id, { signal } = {}) {
    return this.#call("GET", route`/tournaments/${id}`, { signal });
  }

  startTournament(id, { signal } = {}) {
    return this.#call("POST", route`/tournaments/${id}/start`, { signal });
  }

  abortTournament(id, { signal } = {}) {
    return this.#call("POST", route`/tournaments/${id}/abort`, { signal });
  }

  removePlayer(id, player, { signal } = {}) {
    return this.#call("DELETE", route`/tournaments/${id}/players/${player}`, { signal });
  }

  async #identify(signal) {
    this.#identity ??= await this.#call("GET", "", { signal });
    return this.#identity;
  }

  #create(path, body, { key = newKey(), signal } = {}) {
    return this.#call("POST", path, { body, headers: { "Idempotency-Key": key }, signal });
  }

  #call(method, path, { headers, ...request }) {
    const signed = { ...headers, "X-Host-Key": this.#key };
    return this.#transport.call(method, `/v1/host${path}`, { ...request, headers: signed });
  }
}

// Talking to the server.

class Transport {
  #headers;
  #retrySeconds;
  #onConnection;
  #connected = true;
  #games = new Map();
  #keys;
  #keysExpire = 0;

  constructor(url, { apiKey, retrySeconds, onConnection }) {
    this.url = String(url).replace(/\/+$/, "");
    if (!/^https?:\/\/[^/]/i.test(this.url)) throw new ClientError("malformed", `"${url}" is not an http(s) address`);
    this.#headers = apiKey ? { "X-API-Key": apiKey } : {};
    [this.#retrySeconds, this.#onConnection] = [retrySeconds, onConnection];
  }

  call(method, path, request) {
    return this.retrying(() => this.send(method, path, request), request.signal);
  }

  // One attempt. `slack` is the time that it may take, beyond the time for which the server is asked to hold it.
  async send(method, path, { query = {}, slack = 30, noContent = false, ...request }) {
    let { wait } = query;
    if (wait && this.#onConnection) {
      // Once the connection is lost, a prompt reply shows soonest that it is back.
      [wait, slack] = [this.#connected ? Math.min(wait, HEARTBEAT_SECONDS) : 0, HEARTBEAT_SECONDS];
    }
    const url = new URL(this.url + path);
    url.search = new URLSearchParams(Object.entries({ ...query, wait }).filter(([, value]) => value != null));
    try {
      const reply = read(...(await this.#fetch(method, url, request, (wait ?? 0) + slack)), noContent);
      this.#noteConnection(true, null);
      return reply;
    } catch (error) {
      if (error instanceof ClientError) this.#noteConnection(error.retryAfter === null || error.status === 429, error);
      throw error;
    }
  }

  // `deadline` is when the seat's time runs out, by this machine's clock.
  retrying(attempt, signal, deadline = Number.NaN) {
    const left = (deadline - Date.now()) / 1000 || 0;
    const seconds = this.#retrySeconds ?? Math.min(Math.max(left, RETRY_SECONDS), MAX_RETRY_SECONDS);
    return retrying(attempt, seconds, signal, deadline);
  }

  async game(id, signal) {
    if (this.#games.has(id)) return this.#games.get(id);
    const known = await this.call("GET", route`/v1/rule-sets/${id}`, { signal });
    const game = checking(() => {
      insist(identify(known.rule_set) === (HASH.test(id) ? id : known.id), "The rules do not match their id");
      return new Game(known.rule_set);
    });
    this.#games.set(id, game);
    return game;
  }

  // The server's public keys, which are read again if `kid` is new or they are some minutes old.
  async keys(kid, signal) {
    if (Date.now() >= this.#keysExpire || !this.#keys.keys.some((key) => key.kid === kid)) {
      this.#keys = await this.call("GET", "/.well-known/jwks.json", { signal });
      this.#keysExpire = Date.now() + 1000 * KEYS_KEPT_SECONDS;
    }
    return this.#keys;
  }

  async #fetch(method, url, { body, headers, signal, keepalive }, seconds) {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort();
    const request = {
      method,
      headers: sendable({ ...this.#headers, ...headers, ...(body && { "Content-Type": "application/json" }) }),
      body: body && JSON.stringify(body),
      signal: stop.signal,
      keepalive,
      // A browser's cache would queue this request behind another tab's held one.
      cache: "no-store",
    };
    const timer = setTimeout(abort, 1000 * seconds);
    signal?.addEventListener("abort", abort);
    globalThis.addEventListener?.("offline", abort);
    try {
      const reply = await fetch(url, request);
      return [reply, await reply.text()];
    } catch (cause) {
      signal?.throwIfAborted();
      throw new ClientError("unreachable", `${this.url} does not answer`, { cause, retryAfter: 0 });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      globalThis.removeEventListener?.("offline", abort);
    }
  }

  #noteConnection(connected, error) {
    if (connected === this.#connected) return;
    this.#connected = connected;
    this.#onConnection?.(connected, connected ? null : error);
  }
}

// The values are secrets, so no error shows one. `Headers` trims them, as a key that was read from a file may need.
function sendable(headers) {
  const [field] = Object.entries(headers).find(([, value]) => /[^ -~]/.test(String(value).trim())) ?? [];
  if (field) throw new ClientError("malformed", `${field} has a character that a header cannot hold`, { field });
  return new Headers(headers);
}

function read({ ok, status, headers }, text, noContent) {
  if (noContent && status === 204) return null;
  let body = null;
  try {
    body = JSON.parse(text);
  } catch {
    // A proxy's own page, which is reported below by its status.
  }
  if (ok && body && typeof body === "object") return body;
  const retryAfter = TEMPORARY.includes(status) ? secondsUntil(headers.get("Retry-After")) : null;
  const code = body?.code ?? (retryAfter === null ? "bad-reply" : "unreachable");
  const detail = body?.detail ?? `The reply has the status ${status} and is not from rpsls`;
  throw new ClientError(code, detail, { status, field: body?.field, findings: body?.findings, retryAfter });
}

function secondsUntil(retryAfter) {
  const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return seconds > 0 ? seconds : 0;
}

async function retrying(attempt, seconds, signal, deadline = Number.NaN) {
  let end;
  for (let backOff = 0.1; ; backOff = Math.min(2 * backOff, 2)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ClientError) || error.retryAfter === null) throw error;
      // A Retry-After that would use up most of the turn is cut short, since obeying it could lose the match.
      const left = (deadline - Date.now()) / 1000;
      const asked = error.retryAfter > Math.max(left / 2, 1) ? Math.min(Math.max(left / 4, 1), 5) : error.retryAfter;
      const pause = asked + backOff * (0.5 + Math.random() / 2);
      end ??= Date.now() + 1000 * seconds;
      if (Date.now() + 1000 * pause > end) throw error;
      await sleep(pause, signal);
    }
  }
}

// Asks until the reply is `enough` or the seconds are up, and gives the last reply.
async function poll(ask, enough, seconds = 0, signal) {
  const end = Date.now() + 1000 * seconds;
  for (;;) {
    const reply = await ask({ wait: Math.min(Math.max(Math.round((end - Date.now()) / 1000), 0), MAX_WAIT_SECONDS) });
    if (enough(reply) || Date.now() + 1000 * PAUSE_SECONDS >= end) return reply;
    await sleep(PAUSE_SECONDS, signal);
  }
}

// A match or a tournament as it changes. After a failure it is read afresh, since a server that lost writes is behind
// the version last seen.
async function* follow(look, signal) {
  let last, query;
  const attempt = () => {
    const asking = query ?? {};
    query = undefined;
    return look(asking);
  };
  const news = (seen) => JSON.stringify({ ...seen, server_time: null });
  try {
    for (;;) {
      const seen = await retrying(attempt, Infinity, signal);
      if (news(seen) === last) await sleep(PAUSE_SECONDS, signal);
      else yield seen;
      if (seen.status === "finished" || seen.status === "aborted") return;
      [last, query] = [news(seen), { after: seen.version, wait: MAX_WAIT_SECONDS }];
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}

function sleep(seconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : 1000 * seconds);
    signal?.addEventListener("abort", wake);
  });
}

const route = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));
const bearer = (token) => ({ Authorization: `Bearer ${token}` });
const termsOf = (match) => Object.fromEntries(TERMS.map((term) => [term, match[term]]));
const other = (seat) => (seat === "a" ? "b" : "a");
const copy = (value) => JSON.parse(JSON.stringify(value));

// Checking what the server says.

function insist(truth, detail) {
  if (!truth) throw new ClientError("verification-failed", detail);
}

function checking(check) {
  try {
    return check();
  } catch (cause) {
    throw cause instanceof TypeError ? new ClientError("bad-reply", "The reply is not from rpsls", { cause }) : cause;
  }
}

function checkSeating(asked, match, rightSeat) {
  for (const term of [...TERMS, "rounds", "rematch_of"]) {
    // `first_to` comes back with six decimals.
    const close = term === "first_to" && match[term] && Math.abs(asked[term] - match[term]) < 1 / UNIT;
    insist(close || (asked[term] ?? match[term]) === match[term], `The match has another ${term}`);
  }
  insist(HASH.test(match.rule_set_id), "The match's rules are not named by their hash");
  insist(rightSeat, "This is the wrong seat");
}

function checkRound(terms, game, played) {
  const [{ id, rule_set_id }, { round }] = [terms, played];
  const moves = {};
  for (const seat of SEATS) {
    const [{ move_as_sent, salt, commitment }, side] = [played[seat], sideOf(terms, seat, round)];
    const hashed = commitmentTo({ id, rule_set_id, round, seat, salt, move: move_as_sent });
    // With a colon in the salt, one hashed text could be opened as two different moves.
    const opens = !String(salt).includes(":") && hashed === commitment;
    insist(opens, `In round ${round}, seat ${seat}'s move and salt do not hash to its commitment`);
    insist(played[seat].side === game.sideNames[side], `In round ${round}, seat ${seat} has another side`);
    moves[seat] = game.find(side, move_as_sent);
    insist(moves[seat], `Round ${round} has a move that its seat could not play`);
  }
  const { outcome, text, weight } = game.resolve(moves.a, moves.b, sideOf(terms, "a", round));
  const named = SEATS.every((seat) => played[seat].move === moves[seat]);
  const right = named && played.outcome === outcome && played.text === text;
  insist(right, `Round ${round} should read "${text}", with the outcome "${outcome}"`);
  insist(played.weight === weight, `Round ${round} should have the weight ${weight}`);
}

function checkScoreline(match, game, scoreline) {
  const [{ result, seats }, { rounds, score, total }] = [match, scoreline];
  const earned = earnedResult(match, scoreline, Boolean(game.ruleSet.sides));
  for (const seat of SEATS) {
    const side = game.sideNames[sideOf(match, seat, match.round)];
    insist(seats[seat].score === score[seat], `Seat ${seat}'s score should be ${score[seat]}`);
    insist(seats[seat].total === total[seat], `Seat ${seat}'s total should be ${total[seat]}`);
    insist(seats[seat].side === side, `Seat ${seat} should have ${side ?? "no side"}`);
  }
  insist(match.round === rounds + (earned ? 0 : 1), `The match cannot be in round ${match.round}`);
  insist((match.status === "finished") === Boolean(result), "A match has a result exactly when it is finished");
  const right = earned
    ? result?.outcome === earned.outcome && result.reason === earned.reason
    : !result || canEndEarly(match);
  insist(right, "The result does not follow from the rounds");
}

function canEndEarly({ round, seats, host, no_show, result: { outcome, reason } }) {
  const locked = seats.a.committed && seats.b.committed;
  const underWay = round > 1 || locked;
  const acted = SEATS.filter((seat) => (locked ? seats[seat].revealed : seats[seat].committed));
  if (reason === "expired" || reason === "cancelled") return !underWay && outcome === "void";
  if (reason === "resigned") return underWay && SEATS.includes(outcome);
  if (reason === "timeout") return underWay && acted.length < 2 && outcome === (acted[0] ?? "void");
  if (reason === "walkover") return !underWay && no_show === "forfeit" && SEATS.includes(outcome);
  if (reason === "aborted") return Boolean(host) && outcome === "void";
  // A later server may have more reasons.
  return reason !== "score" && reason !== "round-limit";
}

// Scoring, as in match/scoring.py. The vectors in scorings.json hold the two together.

// 0 for a game's first side, and 1 for its second.
const sideOf = ({ sides }, seat, round) => Number((seat === "b") !== (sides === "alternate" && round % 2 === 0));
const exact = (amount) => Math.round(amount * UNIT) / UNIT;

function scorelineAfter({ rounds, score, total }, { outcome, weight }) {
  if (outcome === "draw") return { rounds: rounds + 1, score, total };
  return {
    rounds: rounds + 1,
    score: { ...score, [outcome]: score[outcome] + 1 },
    total: { ...total, [outcome]: exact(total[outcome] + weight) },
  };
}

function earnedResult({ best_of, first_to, max_rounds, sides }, { rounds, score, total }, twoSided) {
  const outcome = total.a === total.b ? "draw" : total.a > total.b ? "a" : "b";
  // The `best_of` of a match of fixed length is out of reach.
  const reached = outcome !== "draw" && (first_to ? total[outcome] >= first_to : score[outcome] > best_of / 2);
  const turnOwed = twoSided && sides === "alternate" && rounds % 2 === 1;
  if (reached && !turnOwed) return { outcome, reason: "score" };
  return rounds >= max_rounds ? { outcome, reason: "round-limit" } : null;
}

export function scorelineOf(terms, rounds, twoSided = false) {
  const scoreline = rounds.reduce(scorelineAfter, NO_ROUNDS);
  return { ...scoreline, result: earnedResult(terms, scoreline, twoSided) };
}

// Receipts, which are JWTs.

const fromBase64 = (text) => Uint8Array.from(atob(text.replace(/-/g, "+").replace(/_/g, "/")), (c) => c.charCodeAt(0));

function parseReceipt(receipt) {
  const object = (part) => ({ ...JSON.parse(new TextDecoder().decode(fromBase64(part))) });
  try {
    const [, header, claims, signature] = /^([\w-]+)\.([\w-]+)\.([\w-]+)$/.exec(receipt.trim());
    const signed = new TextEncoder().encode(`${header}.${claims}`);
    return { header: object(header), claims: object(claims), signed, signature: fromBase64(signature) };
  } catch (cause) {
    throw new ClientError("verification-failed", "This is not a receipt", { cause });
  }
}

async function verifyES256(jwk, signature, signed) {
  if (!crypto.subtle) throw new ClientError("insecure-page", "A page can check a receipt only on https or localhost");
  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("jwk", jwk, algorithm, false, ["verify"]);
  return crypto.subtle.verify(algorithm, key, signature, signed);
}

// By the scheme of https://www.standardwebhooks.com.
async function checkWebhook(secret, body, headers) {
  const given = new Map([...(headers.entries?.() ?? Object.entries(headers))].map(([k, v]) => [k.toLowerCase(), v]));
  const [id, time, signatures] = ["id", "timestamp", "signature"].map((name) => given.get(`webhook-${name}`));
  const names = "webhook-id, webhook-timestamp and webhook-signature";
  insist(id && time && signatures, `The webhook lacks one of the headers ${names}`);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", fromBase64(secret.replace("whsec_", "")), algorithm, false, [
    "verify",
  ]);
  const signed = new TextEncoder().encode(`${id}.${time}.${body}`);
  const macs = [...signatures.matchAll(/\bv1,([A-Za-z0-9+/]{43}=)/g)].map(([, mac]) => fromBase64(mac));
  const valid = await Promise.all(macs.map((mac) => crypto.subtle.verify(algorithm, key, mac, signed)));
  insist(valid.includes(true), "The webhook was not signed for this host, or its body is not exactly as it was sent");
  const late = `The webhook's time is more than ${WEBHOOK_SECONDS} seconds from this machine's`;
  insist(Math.abs(Date.now() / 1000 - time) <= WEBHOOK_SECONDS, late);
}

// Rules.

class Game {
  #sides;
  #rules = new Map();

  constructor(ruleSet) {
    this.ruleSet = ruleSet;
    this.#sides = (ruleSet.sides ?? [ruleSet, ruleSet]).map(({ moves }) => ({
      moves: moves.map(({ name }) => name),
      spellings: new Map(moves.flatMap(({ name, aliases }) => [name, ...aliases].map((typed) => [fold(typed), name]))),
    }));
    this.sideNames = ruleSet.sides?.map(({ name }) => name) ?? [null, null];
    for (const rule of ruleSet.rules) {
      this.#rules.set(`${rule.winner}\n${rule.loser}`, rule);
      insist(!this.#rules.has(`${rule.loser}\n${rule.winner}`), "The rules are not valid");
    }
  }

  moves(side) {
    return [...this.#sides[side].moves];
  }

  find(side, typed) {
    return typeof typed === "string" ? this.#sides[side].spellings.get(fold(typed)) : undefined;
  }

  resolve(a, b, sideOfA) {
    const { gain, verb } = this.ruleSet.sides ? this.#payoff(a, b, sideOfA) : this.#rule(a, b);
    const label = (move, side) => (this.ruleSet.sides ? `${this.sideNames[side]}'s ${move}` : move);
    const [first, second] = [label(a, sideOfA), label(b, 1 - sideOfA)];
    if (gain > 0) return { outcome: "a", text: `${first} ${verb} ${second}`, weight: gain };
    if (gain < 0) return { outcome: "b", text: `${second} ${verb} ${first}`, weight: -gain };
    return { outcome: "draw", text: `${first} draws with ${second}`, weight: 0 };
  }

  #rule(a, b) {
    const [won, lost] = [this.#rules.get(`${a}\n${b}`), this.#rules.get(`${b}\n${a}`)];
    return { gain: (won?.weight ?? 0) - (lost?.weight ?? 0), verb: (won ?? lost)?.verb };
  }

  #payoff(a, b, sideOfA) {
    const [row, column] = (sideOfA ? [b, a] : [a, b]).map((move, side) => this.#sides[side].moves.indexOf(move));
    return { gain: this.ruleSet.payoffs[row][column] * (sideOfA ? -1 : 1), verb: "beats" };
  }
}

// JavaScript has no case folding. Down, up and down again merges the same letters, but for the dotless i.
function fold(name) {
  const folded = name.normalize("NFKC").replace(/[^ı]/gu, (letter) => letter.toLowerCase().toUpperCase().toLowerCase());
  return folded.normalize("NFKC").replace(/^[\p{White_Space}\x1c-\x1f]+|[\p{White_Space}\x1c-\x1f]+$/gu, "");
}

// RFC 8785 JSON with defaults left out. The keys are written in sorted order, and `stringify` does the rest.
function identify({ credit, moves, name, out_of, payoffs, rules, sides, ties }) {
  const given = (value) => (value?.length ? value : undefined);
  const unless = (value, usual) => (value === usual ? undefined : value);
  const move = ({ aliases, gesture, name }) => ({ aliases: given(aliases), gesture: given(gesture), name });
  const rule = ({ loser, verb, weight, winner }) => ({
    loser,
    verb: unless(verb, "beats"),
    weight: unless(weight, 1),
    winner,
  });
  const form = {
    credit: given(credit),
    moves: sides ? undefined : moves.map(move),
    name: given(name),
    out_of: out_of ?? undefined,
    payoffs: sides ? payoffs : undefined,
    rules: sides ? undefined : rules.map(rule),
    sides: sides?.map(({ moves, name }) => ({ moves: moves.map(move), name })),
    ties: given(ties),
  };
  return sha256(JSON.stringify(form));
}

// Hashing. `crypto.subtle` is missing from pages on plain http, so SHA-256 (FIPS 180-4) is written out.

export function commitmentTo({ id, rule_set_id, round, seat, salt, move }) {
  return sha256(`rpsls-v1:${id}:${rule_set_id}:${round}:${seat}:${salt}:${move}`);
}

export function newKey() {
  return hex(crypto.getRandomValues(new Uint32Array(4)));
}

const hex = (words) => Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
const INITIAL = Uint32Array.from(PRIMES.slice(0, 8), (prime) => Math.sqrt(prime) * 2 ** 32);
const CONSTANTS = Uint32Array.from(PRIMES, (prime) => Math.cbrt(prime) * 2 ** 32);

function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  const view = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  view.setBigUint64(padded.length - 8, BigInt(8 * bytes.length));

  const hash = INITIAL.slice();
  const w = new Uint32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    for (let i = 0; i < 16; i++) w[i] = view.getUint32(block + 4 * i);
    for (let i = 16; i < 64; i++) {
      const x = w[i - 15];
      const y = w[i - 2];
      w[i] =
        w[i - 16] +
        (rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3)) +
        w[i - 7] +
        (rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10));
    }
    let [a, b, c, d, e, f, g, h] = hash;
    for (let i = 0; i < 64; i++) {
      const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + CONSTANTS[i] + w[i];
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    for (const [i, word] of [a, b, c, d, e, f, g, h].entries()) hash[i] += word;
  }
  return hex(hash);
}
