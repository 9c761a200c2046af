// Fair rpsls matches from a browser or Node 20+. One file with no dependencies; rpsls.d.ts documents what it exports.
// It mirrors rpsls.client in Python, and each opens the other's saved seats.

const FORMAT = 1;
const SEATS = ["a", "b"];
const TERMS = ["id", "rule_set_id", "best_of", "turn_seconds", "start_seconds", "max_rounds"];
const HASH = /^[0-9a-f]{64}$/;
const PASSING = [408, 429, 502, 503, 504];
// A server that loses its latest writes goes back a round or two, and the seat then plays those rounds as before.
const TURNS_KEPT = 16;
const RETRY_SECONDS = 10;
const MAX_RETRY_SECONDS = 300;
const MAX_HOLD_SECONDS = 25;
// A reply that comes early with no news means a busy server, so the next request is put off by this long.
const PAUSE_SECONDS = 0.25;

export class ClientError extends Error {
  name = "ClientError";

  constructor(code, detail, { status = null, field = null, findings = [], retryAfter = null, cause } = {}) {
    super(detail, { cause });
    Object.assign(this, { code, status, field, findings, retryAfter });
  }
}

export class Client {
  #server;

  constructor(baseUrl, options = {}) {
    this.#server = new Server(baseUrl, options);
  }

  create(terms = {}, options = {}) {
    return this.#apply(null, terms, options);
  }

  join(id, invite, { name, ...options } = {}) {
    return this.#apply(id, { invite, name }, options);
  }

  async resume(saved, options = {}) {
    const seated = saved?.held ? TERMS.every((term) => saved.held.terms?.[term]) : saved?.request?.key;
    if (!seated || saved.format !== FORMAT || !Array.isArray(saved.turns)) {
      throw new ClientError("unreadable-seat", `This is not a saved seat of format ${FORMAT}`);
    }
    return Seat.open(this.#server, copy({ ...saved, server: this.#server.url }), options);
  }

  watch(id, { signal } = {}) {
    return follow((query) => this.#server.send("GET", matchPath(id), { query, signal }), signal);
  }

  async ruleSet(id, { signal } = {}) {
    return copy((await this.#server.game(id, signal)).ruleSet);
  }

  async verifyRound(match, round = match.last_round) {
    const game = await this.#server.game(match.rule_set_id);
    try {
      checking(() => checkRound(match, game, round));
      return true;
    } catch {
      return false;
    }
  }

  #apply(id, body, options) {
    const request = { key: secret(), match_id: id, body };
    return this.resume({ format: FORMAT, request, held: null, turns: [] }, options);
  }
}

class Seat {
  #server;
  #state;
  #hook;
  #written;
  #saving = Promise.resolve();
  #game;
  #match;

  static async open(server, state, { save, signal }) {
    const seat = new Seat();
    [seat.#server, seat.#state, seat.#hook] = [server, state, save];
    await seat.#save();
    const match = await server.retrying(
      () => (state.held ? server.send("GET", seat.#path, { signal }) : seat.#sit(signal)),
      signal,
    );
    seat.#game = await server.game(state.held.terms.rule_set_id, signal);
    await seat.#accept(match);
    return seat;
  }

  get match() {
    return this.#match;
  }

  get side() {
    return this.#state.held.seat;
  }

  get invite() {
    return this.#state.held.invite;
  }

  get inviteLink() {
    return this.invite && `${this.#server.url}/#match=${this.#match.id}&invite=${this.invite}`;
  }

  get moves() {
    return this.#game.ruleSet.moves.map((move) => move.name);
  }

  get pending() {
    const turn = this.#state.turns.at(-1);
    return turn && !turn.score && !this.#match.result ? turn.move : null;
  }

  get saved() {
    return copy(this.#state);
  }

  async play(move, { signal } = {}) {
    const turn = this.#choose(move);
    let fresh = false;
    while (!turn.score && !this.#match.result) {
      await this.#retrying(async () => {
        const [wasFresh, version] = [fresh, this.#match.version];
        fresh = false;
        await this.#advance(wasFresh, signal);
        if (wasFresh && this.#match.version === version) await sleep(PAUSE_SECONDS, signal);
        fresh = true;
      }, signal);
    }
    return turn.score ? this.#match.last_round : null;
  }

  async resign({ signal } = {}) {
    if (!this.#match.result) await this.#retrying(() => this.#write("POST", "/resign", { signal }), signal);
    return this.#match;
  }

  watch({ signal } = {}) {
    return follow((query) => this.#send("GET", "", { query, signal }), signal);
  }

  #choose(typed) {
    const { turns } = this.#state;
    const move = this.#game.find(typed);
    if (!move) throw new ClientError("unknown-move", `"${typed}" is not a move`, { field: "move" });
    if (this.#match.result) throw new ClientError("wrong-phase", "The match is finished");
    if (this.pending && this.pending !== move) {
      throw new ClientError("move-pending", `${this.pending} is already chosen for this round. Play it again to go on`);
    }
    if (!this.pending) {
      const round = (turns.at(-1)?.round ?? 0) + 1;
      turns.push({ round, move, salt: secret(), opponent_commitment: null, score: null });
      turns.splice(0, turns.length - TURNS_KEPT);
    }
    return turns.at(-1);
  }

  // Does whatever the match lacks from this seat, which after lost writes may belong to an earlier round.
  // A reveal needs a `fresh` match, since the opponent's commitment may have changed while a request was failing.
  async #advance(fresh, signal) {
    const { status, round, seats, version, turn_seconds } = this.#match;
    const { committed, revealed } = seats[this.side];
    // Short enough that a connection which has gone dead is noticed within the turn.
    const wait = Math.min(Math.ceil(turn_seconds / 3), MAX_HOLD_SECONDS);
    const put = async (part, body) => {
      await this.#save();
      await this.#write("PUT", `/rounds/${round}/${part}`, { body, query: { wait }, signal });
    };
    if (status === "waiting" && this.side === "b" && this.#state.request) {
      await this.#accept(await this.#sit(signal));
    } else if (status === "committing" && !committed) {
      await put("commitment", { commitment: this.#commitment(this.#turn(round)) });
    } else if (status === "revealing" && !revealed && fresh) {
      const turn = this.#turn(round);
      const theirs = seats[other(this.side)].commitment;
      insist(seats[this.side].commitment === this.#commitment(turn), `Round ${round} lacks this seat's commitment`);
      insist(HASH.test(theirs), `Round ${round} lacks the opponent's commitment`);
      turn.opponent_commitment ??= theirs;
      insist(turn.opponent_commitment === theirs, `The opponent's commitment for round ${round} has changed`);
      await put("reveal", { move: turn.move, salt: turn.salt });
    } else {
      await this.#save();
      await this.#send("GET", "", { query: fresh ? { after: version, wait } : {}, signal });
    }
  }

  // Asks for the seat. The key makes it safe to ask again, whether the reply was lost or the write.
  async #sit(signal) {
    const { key, match_id, body } = this.#state.request;
    const path = match_id === null ? "/v1/matches" : `${matchPath(match_id)}/join`;
    const reply = await this.#server.send("POST", path, { body, headers: { "Idempotency-Key": key }, signal });
    return checking(() => {
      const { match, seat, token, invite = null } = reply;
      const asked = { ...body, id: match_id, rule_set_id: HASH.test(body.rule_set_id) ? body.rule_set_id : null };
      for (const term of TERMS) insist((asked[term] ?? match[term]) === match[term], `The match has another ${term}`);
      insist(HASH.test(match.rule_set_id), "The match's rules are not named by their hash");
      insist(body.pool ? SEATS.includes(seat) : seat === (match_id === null ? "a" : "b"), "This is the wrong seat");
      this.#state.held ??= { seat, token, invite, terms: Object.fromEntries(TERMS.map((term) => [term, match[term]])) };
      return match;
    });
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
    const headers = { Authorization: `Bearer ${this.#state.held.token}` };
    const send = () => this.#server.send(method, this.#path + path, { ...options, headers, slack: 5 });
    const match = await send().catch(async (error) => {
      const unseated = ["unknown-match", "wrong-token"].includes(error.code);
      if (!unseated || !this.#state.request || this.#match.result) throw error;
      await this.#sit(options.signal);
      return send();
    });
    // Requests may overlap, and a reply that was overtaken is not a sign of lost writes.
    if (this.#match === before || !(match.version < this.#match.version)) await this.#accept(match);
    return this.#match;
  }

  // Every match that the seat shows has passed through here. The first result that it sees is final.
  async #accept(match) {
    if (this.#match?.result) return;
    checking(() => {
      const { terms } = this.#state.held;
      for (const term of TERMS) insist(match[term] === terms[term], `The match's ${term} has changed`);
      const score = match.last_round ? this.#scoreAfter(match.last_round) : { a: 0, b: 0 };
      checkStanding(match, score);
      if (match.last_round) {
        this.#turn(match.last_round.round).score = score;
        this.#state.request = null;
      }
    });
    this.#match = match;
    await this.#save();
  }

  #scoreAfter(played) {
    const turn = this.#turn(played.round);
    const kept = { [this.side]: this.#commitment(turn), [other(this.side)]: turn.opponent_commitment };
    for (const seat of SEATS) {
      const same = kept[seat] && played[seat].commitment === kept[seat];
      insist(same, `Round ${turn.round} has another commitment for seat ${seat}`);
    }
    checkRound(this.#state.held.terms, this.#game, played);
    if (turn.score) return turn.score;
    const { a, b } = turn.round > 1 ? this.#turn(turn.round - 1).score : { a: 0, b: 0 };
    return { a: a + (played.outcome === "a"), b: b + (played.outcome === "b") };
  }

  #turn(round) {
    const turn = this.#state.turns.find((kept) => kept.round === round);
    insist(turn, `This copy of the seat has no record of round ${round}`);
    return turn;
  }

  #commitment(turn) {
    return commitmentTo({ ...this.#state.held.terms, ...turn, seat: this.side });
  }

  get #path() {
    return matchPath(this.#state.held.terms.id);
  }

  #retrying(attempt, signal) {
    const left = (Date.parse(this.#match.deadline) - Date.parse(this.#match.server_time)) / 1000;
    return this.#server.retrying(attempt, signal, left || 0);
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

// Talking to the server.

class Server {
  #headers;
  #retrySeconds;
  #games = new Map();

  constructor(url, { apiKey, retrySeconds }) {
    this.url = String(url).replace(/\/+$/, "");
    if (!/^https?:\/\/[^/]/i.test(this.url)) throw new ClientError("malformed", `"${url}" is not an http(s) address`);
    this.#headers = apiKey ? { "X-API-Key": apiKey } : {};
    this.#retrySeconds = retrySeconds;
  }

  // One attempt. `slack` is the time that it may take, beyond the time for which the server is asked to hold it.
  async send(method, path, { query = {}, body, headers, signal, slack = 30 }) {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort();
    const url = new URL(this.url + path);
    url.search = new URLSearchParams(query);
    const request = {
      method,
      headers: new Headers({ ...this.#headers, ...headers, ...(body && { "Content-Type": "application/json" }) }),
      body: body && JSON.stringify(body),
      signal: stop.signal,
      // A browser's cache would queue this request behind another tab's held one.
      cache: "no-store",
    };
    const timer = setTimeout(abort, 1000 * ((query.wait ?? 0) + slack));
    signal?.addEventListener("abort", abort);
    let reply, text;
    try {
      reply = await fetch(url, request);
      text = await reply.text();
    } catch (cause) {
      signal?.throwIfAborted();
      throw new ClientError("unreachable", `${this.url} does not answer`, { cause, retryAfter: 0 });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
    return read(reply, text);
  }

  retrying(attempt, signal, secondsLeft = 0) {
    const seconds = this.#retrySeconds ?? Math.min(Math.max(secondsLeft, RETRY_SECONDS), MAX_RETRY_SECONDS);
    return retrying(attempt, seconds, signal);
  }

  async game(id, signal) {
    if (this.#games.has(id)) return this.#games.get(id);
    const path = `/v1/rule-sets/${encodeURIComponent(id)}`;
    const known = await this.retrying(() => this.send("GET", path, { signal }), signal);
    const game = checking(() => {
      insist(identify(known.rule_set) === (HASH.test(id) ? id : known.id), "The rules do not match their id");
      return new Game(known.rule_set);
    });
    this.#games.set(id, game);
    return game;
  }
}

function read({ ok, status, headers }, text) {
  let body = null;
  try {
    body = JSON.parse(text);
  } catch {
    // A proxy's own page, which is reported below by its status.
  }
  if (ok && body && typeof body === "object") return body;
  const retryAfter = PASSING.includes(status) ? secondsUntil(headers.get("Retry-After")) : null;
  const code = body?.code ?? (retryAfter === null ? "bad-reply" : "unreachable");
  const detail = body?.detail ?? `The reply has the status ${status} and is not from rpsls`;
  throw new ClientError(code, detail, { status, field: body?.field, findings: body?.findings, retryAfter });
}

function secondsUntil(retryAfter) {
  const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return seconds > 0 ? seconds : 0;
}

async function retrying(attempt, seconds, signal) {
  let end;
  for (let backOff = 0.1; ; backOff = Math.min(2 * backOff, 2)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ClientError) || error.retryAfter === null) throw error;
      const pause = error.retryAfter + backOff * (0.5 + Math.random() / 2);
      end ??= Date.now() + 1000 * seconds;
      if (Date.now() + 1000 * pause > end) throw error;
      await sleep(pause, signal);
    }
  }
}

// After a failure the match is read afresh, since a server that lost writes is behind the version last seen.
async function* follow(look, signal) {
  let last, query;
  const attempt = () => {
    const asking = query ?? {};
    query = undefined;
    return look(asking);
  };
  const news = (match) => JSON.stringify({ ...match, server_time: null });
  try {
    for (;;) {
      const match = await retrying(attempt, Infinity, signal);
      if (news(match) === last) await sleep(PAUSE_SECONDS, signal);
      else yield match;
      if (match.result) return;
      [last, query] = [news(match), { after: match.version, wait: MAX_HOLD_SECONDS }];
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

const matchPath = (id) => `/v1/matches/${encodeURIComponent(id)}`;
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

function checkRound({ id, rule_set_id }, game, played) {
  const { round } = played;
  for (const seat of SEATS) {
    const { move, move_as_sent, salt, commitment } = played[seat];
    const hashed = commitmentTo({ id, rule_set_id, round, seat, salt, move: move_as_sent });
    // With a colon in the salt, one hashed text could be opened as two different moves.
    const opens = !String(salt).includes(":") && hashed === commitment;
    insist(opens, `In round ${round}, seat ${seat}'s move and salt do not hash to its commitment`);
    insist(move && game.find(move_as_sent) === move, `In round ${round}, seat ${seat} did not play the move shown`);
  }
  const { outcome, text } = game.resolve(played.a.move, played.b.move);
  insist(played.outcome === outcome && played.text === text, `Round ${round} should read "${text}", for "${outcome}"`);
}

function checkStanding(match, score) {
  const { result, seats } = match;
  const rounds = match.last_round?.round ?? 0;
  const earned = earnedResult(match, rounds, score);
  insist(seats.a.score === score.a && seats.b.score === score.b, `The score should be ${score.a}-${score.b}`);
  insist(match.round === rounds + (earned ? 0 : 1), `The match cannot be in round ${match.round}`);
  insist((match.status === "finished") === Boolean(result), "A match has a result exactly when it is finished");
  const right = earned
    ? result?.outcome === earned.outcome && result.reason === earned.reason
    : !result || canEndEarly(match);
  insist(right, "The result does not follow from the rounds");
}

function earnedResult({ best_of, max_rounds }, rounds, { a, b }) {
  const outcome = a === b ? "draw" : a > b ? "a" : "b";
  if (Math.max(a, b) > best_of / 2) return { outcome, reason: "score" };
  return rounds >= max_rounds ? { outcome, reason: "round-limit" } : null;
}

function canEndEarly({ round, seats, result: { outcome, reason } }) {
  const locked = seats.a.committed && seats.b.committed;
  const underWay = round > 1 || locked;
  const acted = SEATS.filter((seat) => (locked ? seats[seat].revealed : seats[seat].committed));
  if (reason === "expired" || reason === "cancelled") return !underWay && outcome === "void";
  if (reason === "resigned") return underWay && SEATS.includes(outcome);
  if (reason === "timeout") return underWay && acted.length < 2 && outcome === (acted[0] ?? "void");
  // A later server may have more reasons.
  return reason !== "score" && reason !== "round-limit";
}

// Rules.

class Game {
  #names = new Map();
  #verbs = new Map();

  constructor(ruleSet) {
    this.ruleSet = ruleSet;
    for (const { name, aliases } of ruleSet.moves)
      for (const typed of [name, ...aliases]) this.#names.set(fold(typed), name);
    for (const { winner, loser, verb } of ruleSet.rules) {
      this.#verbs.set(`${winner}\n${loser}`, verb);
      insist(!this.#verbs.has(`${loser}\n${winner}`), "The rules are not valid");
    }
  }

  find(typed) {
    return typeof typed === "string" ? this.#names.get(fold(typed)) : undefined;
  }

  resolve(a, b) {
    const [forA, forB] = [this.#verbs.get(`${a}\n${b}`), this.#verbs.get(`${b}\n${a}`)];
    if (forA) return { outcome: "a", text: `${a} ${forA} ${b}` };
    if (forB) return { outcome: "b", text: `${b} ${forB} ${a}` };
    return { outcome: "draw", text: `${a} draws with ${b}` };
  }
}

// JavaScript has no case folding. Down, up and down again merges the same letters, but for the dotless i.
function fold(name) {
  const folded = name.normalize("NFKC").replace(/[^ı]/gu, (letter) => letter.toLowerCase().toUpperCase().toLowerCase());
  return folded.normalize("NFKC").replace(/^[\p{White_Space}\x1c-\x1f]+|[\p{White_Space}\x1c-\x1f]+$/gu, "");
}

// RFC 8785 JSON with defaults left out. The keys are written in sorted order, and `stringify` does the rest.
function identify({ credit, moves, name, rules, ties }) {
  const given = (value) => (value?.length ? value : undefined);
  const unless = (value, usual) => (value === usual ? undefined : value);
  const form = {
    credit: given(credit),
    moves: moves.map(({ aliases, gesture, name }) => ({ aliases: given(aliases), gesture: given(gesture), name })),
    name: given(name),
    rules: rules.map(({ loser, verb, weight, winner }) => ({
      loser,
      verb: unless(verb, "beats"),
      weight: unless(weight, 1),
      winner,
    })),
    ties: given(ties),
  };
  return sha256(JSON.stringify(form));
}

// Hashing. `crypto.subtle` is missing from pages on plain http, so SHA-256 (FIPS 180-4) is written out.

export function commitmentTo({ id, rule_set_id, round, seat, salt, move }) {
  return sha256(`rpsls-v1:${id}:${rule_set_id}:${round}:${seat}:${salt}:${move}`);
}

const hex = (words) => Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
const secret = () => hex(crypto.getRandomValues(new Uint32Array(4)));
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
