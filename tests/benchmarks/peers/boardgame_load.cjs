// Plays two-round matches over boardgame.io's own wire protocol.
// Usage: node boardgame_load.cjs PORT TABLES MATCHES_A_TABLE fresh|kept
const assert = require("node:assert");
const http = require("node:http");
const { io } = require("socket.io-client");

const [port, tables, each] = process.argv.slice(2, 5).map(Number);
const fresh = process.argv[5] === "fresh";

const connect = () => ({
  agent: new http.Agent({ keepAlive: true }),
  socket: io(`http://127.0.0.1:${port}/rpsls`, { transports: ["websocket"], forceNew: true }),
});

function disconnect({ agent, socket }) {
  agent.destroy();
  socket.close();
}

const post = ({ agent }, path, body) =>
  new Promise((resolve, reject) => {
    const options = { agent, method: "POST", headers: { "content-type": "application/json" } };
    http
      .request(`http://127.0.0.1:${port}/games/rpsls/${path}`, options, async (reply) =>
        resolve(JSON.parse(Buffer.concat(await reply.toArray()))),
      )
      .on("error", reject)
      .end(JSON.stringify(body));
  });

const next = (socket, event, wanted) =>
  new Promise((resolve) => {
    socket.on(event, function listener(id, data) {
      if (!wanted(id, data)) return;
      socket.off(event, listener);
      resolve(data);
    });
  });

async function play(player, matchID, playerID, moves) {
  const { playerCredentials: credentials } = await post(player, `${matchID}/join`, { playerID, playerName: playerID });
  const { socket } = player;
  socket.emit("sync", matchID, playerID, credentials, 2);
  let { state } = await next(socket, "sync", (id) => id === matchID);
  for (const [round, move] of moves.entries()) {
    const action = { type: "MAKE_MOVE", payload: { type: "choose", args: [move], playerID, credentials } };
    socket.emit("update", action, state._stateID, matchID, playerID);
    state = await next(socket, "update", (id, { G }) => id === matchID && G.rounds > round);
  }
  assert.equal(state.ctx.gameover.winner, "0");
}

async function table() {
  let players;
  for (let played = 0; played < each; played++) {
    if (fresh) players?.forEach(disconnect);
    if (fresh || !players) players = [connect(), connect()];
    const { matchID } = await post(players[0], "create", { numPlayers: 2 });
    await Promise.all([
      play(players[0], matchID, "0", ["paper", "spock"]),
      play(players[1], matchID, "1", ["rock", "rock"]),
    ]);
  }
  players.forEach(disconnect);
}

Promise.all(Array.from({ length: tables }, table));
