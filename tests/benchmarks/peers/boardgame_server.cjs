// A best of 3 with hidden, simultaneous moves on boardgame.io, in memory. Usage: node boardgame_server.cjs PORT
const { Server } = require("boardgame.io/server");
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");

const BEATS = {
  rock: ["scissors", "lizard"],
  paper: ["rock", "spock"],
  scissors: ["paper", "lizard"],
  lizard: ["paper", "spock"],
  spock: ["rock", "scissors"],
};

function choose({ G, playerID }, move) {
  if (!BEATS[move] || G.hidden[playerID]) return INVALID_MOVE;
  G.hidden[playerID] = move;
  const [a, b] = G.hidden;
  if (!a || !b) return;
  if (a !== b) G.score[BEATS[a].includes(b) ? 0 : 1] += 1;
  Object.assign(G, { last: [a, b], hidden: [null, null], rounds: G.rounds + 1 });
}

const game = {
  name: "rpsls",
  disableUndo: true,
  setup: () => ({ hidden: [null, null], score: [0, 0], last: null, rounds: 0 }),
  moves: { choose: { move: choose, client: false, redact: true, ignoreStaleStateID: true } },
  turn: { activePlayers: ActivePlayers.ALL },
  playerView: ({ G }) => ({ ...G, hidden: G.hidden.map(Boolean) }),
  endIf: ({ G }) => (G.score.includes(2) ? { winner: String(G.score.indexOf(2)) } : undefined),
};

const server = Server({ games: [game], origins: [] });
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => Object.assign(listen(port, "127.0.0.1", ready), { keepAliveTimeout: 75_000 });
server.run(Number(process.argv[2]));
