-- Seats and sides, clubs, DMs, matches, events, seasons and the coach.

-- A club is a server, by its id, or 0 for all that is played outside servers.
ALTER TABLE players RENAME COLUMN guild_id TO club_id;
ALTER TABLE results RENAME COLUMN guild_id TO club_id;
ALTER TABLE standings RENAME COLUMN guild_id TO club_id;

-- One row a person, for every club. Forgetting deletes it.
CREATE TABLE preferences (
    user_id INTEGER PRIMARY KEY,
    by_dm INTEGER NOT NULL,
    auto TEXT NOT NULL,
    dm_channel_id INTEGER
);

-- Neither a player nor a level makes an open seat.
CREATE TABLE seats (
    game_id INTEGER NOT NULL REFERENCES games,
    seat INTEGER NOT NULL,
    player_id INTEGER REFERENCES players,
    level TEXT,
    ready INTEGER NOT NULL,
    active INTEGER NOT NULL, -- until the game ends, or its player leaves
    called_at REAL, -- when a reminder first reached them, if that was after their move fell due
    PRIMARY KEY (game_id, seat)
) WITHOUT ROWID;
INSERT INTO seats
SELECT id, seat, iif(seat, player1, player0), iif(seat, level, NULL), NOT seat OR salt IS NOT NULL,
       status IN ('challenge', 'playing'),
       (SELECT min(sent_at) FROM posts
        WHERE game_id = games.id AND kind = 'reminder' AND about = seat AND NOT stale)
FROM games CROSS JOIN (SELECT 0 AS seat UNION SELECT 1);
CREATE INDEX active_seats ON seats (player_id) WHERE active;

-- A challenge, a lobby or a pairing, and the game that it becomes.
CREATE TABLE new_games (
    id INTEGER PRIMARY KEY,
    club_id INTEGER NOT NULL,
    channel_id INTEGER, -- NULL outside servers
    event_id INTEGER REFERENCES events,
    status TEXT NOT NULL CHECK (status IN ('challenge', 'playing', 'finished', 'cancelled')),
    cancelled TEXT,
    challenger INTEGER, -- a seat; NULL for a pairing
    first_dealer INTEGER, -- NULL where the cut decides
    length INTEGER NOT NULL,
    muggins INTEGER NOT NULL,
    pace TEXT NOT NULL,
    rated INTEGER NOT NULL,
    thread INTEGER NOT NULL,
    coach INTEGER NOT NULL DEFAULT 0,
    best_of INTEGER NOT NULL DEFAULT 1,
    wins0 INTEGER NOT NULL DEFAULT 0, -- the match's score before this game
    wins1 INTEGER NOT NULL DEFAULT 0,
    seed BLOB NOT NULL,
    salt INTEGER,
    moved_at REAL NOT NULL,
    due_at REAL NOT NULL,
    reminders INTEGER NOT NULL DEFAULT 0,
    computer_due INTEGER NOT NULL DEFAULT 0, -- so that a start need not replay every game
    wake_at REAL -- when the sweep next looks at it; NULL once it has ended
);
INSERT INTO new_games (
    id, club_id, channel_id, status, cancelled, challenger, first_dealer, length, muggins, pace,
    rated, thread, seed, salt, moved_at, due_at, reminders, computer_due, wake_at
)
SELECT id, guild_id, channel_id, status, cancelled, 0, rematch_dealer, length, muggins, pace,
       rated, thread, seed, salt, moved_at, due_at, reminders,
       level IS NOT NULL AND status = 'playing', wake_at
FROM games;
DROP TABLE games;
ALTER TABLE new_games RENAME TO games;
CREATE INDEX games_by_wake ON games (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX playing_by_channel ON games (channel_id) WHERE status = 'playing';
CREATE INDEX games_by_event ON games (event_id) WHERE event_id IS NOT NULL;

-- A score is a side's. `auto` marks a card that laid itself.
ALTER TABLE moves ADD COLUMN score2 INTEGER;
ALTER TABLE moves ADD COLUMN auto INTEGER;

-- At a table of three or four, winner and loser are NULL, and the scorecards say who played.
ALTER TABLE results ADD COLUMN seats INTEGER NOT NULL DEFAULT 2;
ALTER TABLE results ADD COLUMN third_score INTEGER;

-- The outbox: messages that are owed (no message_id yet), live, or stale and to be tidied.
CREATE TABLE new_posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, since a nonce is made from it
    game_id INTEGER REFERENCES games,
    event_id INTEGER REFERENCES events,
    seat INTEGER, -- whose DM it is for; NULL for the channel
    kind TEXT NOT NULL,
    about INTEGER NOT NULL, -- by kind: see bot/model/posts.py
    stale INTEGER NOT NULL DEFAULT 0,
    channel_id INTEGER,
    message_id INTEGER,
    sent_at REAL,
    CHECK ((game_id IS NULL) != (event_id IS NULL))
);
INSERT INTO sqlite_sequence SELECT 'new_posts', seq FROM sqlite_sequence WHERE name = 'posts';
INSERT INTO new_posts (id, game_id, kind, about, stale, channel_id, message_id, sent_at)
SELECT id, game_id, kind, about, stale, channel_id, message_id, sent_at FROM posts;
DROP TABLE posts;
ALTER TABLE new_posts RENAME TO posts;
CREATE INDEX posts_by_owner ON posts (game_id, event_id);

-- A server's defaults. NULL is no opinion.
CREATE TABLE new_servers (
    club_id INTEGER PRIMARY KEY,
    length INTEGER,
    muggins INTEGER,
    pace TEXT,
    thread INTEGER
);
INSERT INTO new_servers SELECT guild_id, length, muggins, pace, thread FROM servers;
DROP TABLE servers;
ALTER TABLE new_servers RENAME TO servers;

-- Set when Discord says that a member has left the server, and cleared when they are next seen.
ALTER TABLE players ADD COLUMN departed INTEGER NOT NULL DEFAULT 0;

-- The sum of a player's rating changes in each month's book.
CREATE TABLE gains (
    player_id INTEGER NOT NULL REFERENCES players,
    book TEXT NOT NULL,
    gain INTEGER NOT NULL,
    PRIMARY KEY (player_id, book)
) WITHOUT ROWID;
INSERT INTO gains
SELECT player_id, strftime('rated %Y-%m', CAST(finished_at AS INTEGER), 'unixepoch'), sum(change)
FROM scorecards JOIN results ON results.id = result_id
WHERE change IS NOT NULL GROUP BY 1, 2;

CREATE INDEX rated_results ON results (club_id, id) WHERE rated;

-- What voiding has left to do: results that their players' standings still include,
CREATE TABLE recounts (
    result_id INTEGER PRIMARY KEY REFERENCES results,
    club_id INTEGER NOT NULL
);
-- and the result from which a club's ratings have to be worked out again.
CREATE TABLE reratings (
    club_id INTEGER PRIMARY KEY,
    result_id INTEGER NOT NULL
);

-- Club nights and knockouts.

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    club_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    organiser INTEGER NOT NULL REFERENCES players,
    format TEXT NOT NULL,
    games INTEGER NOT NULL, -- on a night's card, or the most in a tie
    length INTEGER NOT NULL,
    muggins INTEGER NOT NULL,
    pace TEXT NOT NULL,
    thread INTEGER NOT NULL,
    stage TEXT NOT NULL,
    closes_at REAL NOT NULL, -- when the sign-up sheet does
    starts_itself INTEGER NOT NULL,
    ended_at REAL,
    standings_id INTEGER, -- the message
    wake_at REAL -- when the sweep next looks at it
);
CREATE INDEX events_by_club ON events (club_id, stage, ended_at);
CREATE INDEX events_by_wake ON events (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE entrants (
    event_id INTEGER NOT NULL REFERENCES events,
    player_id INTEGER NOT NULL REFERENCES players,
    position INTEGER NOT NULL, -- in the order of joining, and from the start in that of the draw
    dropped INTEGER NOT NULL,
    -- NULL unless the event has finished. A knockout has no card points.
    place INTEGER,
    card_points INTEGER,
    won INTEGER,
    PRIMARY KEY (event_id, player_id)
) WITHOUT ROWID;
CREATE INDEX entrants_by_player ON entrants (player_id);

-- engine.tournament.pairings.Pairing
CREATE TABLE pairings (
    event_id INTEGER NOT NULL REFERENCES events,
    number INTEGER NOT NULL,
    first INTEGER NOT NULL REFERENCES players,
    second INTEGER NOT NULL REFERENCES players,
    turn INTEGER,
    in_play INTEGER NOT NULL,
    marks TEXT, -- JSON: each player's points, won, spread and absent
    PRIMARY KEY (event_id, number)
) WITHOUT ROWID;

-- The games that count for a pairing. A replay deletes them.
CREATE TABLE pairing_games (
    game_id INTEGER PRIMARY KEY REFERENCES games,
    event_id INTEGER NOT NULL REFERENCES events,
    number INTEGER NOT NULL
);
CREATE INDEX pairing_games_by_event ON pairing_games (event_id, number);

-- What everyone is told of. It holds players' ids, so that forgetting reaches it.
CREATE TABLE rulings (
    id INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL REFERENCES events,
    act TEXT NOT NULL,
    made_by INTEGER REFERENCES players, -- NULL for the bot
    first INTEGER REFERENCES players,
    second INTEGER REFERENCES players
);

-- A day is counted from 1970, in UTC. Its problem is kept, so that an upgrade cannot change it.
CREATE TABLE daily_problems (
    day INTEGER PRIMARY KEY,
    cards TEXT NOT NULL,
    own_crib INTEGER NOT NULL,
    my_score INTEGER NOT NULL,
    their_score INTEGER NOT NULL
);

-- A person's latest try, in whichever club they made it. Forgetting deletes it.
CREATE TABLE daily_tries (
    user_id INTEGER PRIMARY KEY,
    day INTEGER NOT NULL,
    club_id INTEGER NOT NULL,
    throw TEXT NOT NULL,
    solved INTEGER NOT NULL,
    streak INTEGER NOT NULL, -- days in a row with a try
    solved_in_streak INTEGER NOT NULL
);
CREATE INDEX daily_tries_by_day ON daily_tries (day);

-- The points that a member gave up in a game, worked out in the background.
CREATE TABLE losses (
    player_id INTEGER NOT NULL REFERENCES players,
    game_id INTEGER NOT NULL REFERENCES games,
    points REAL, -- NULL if the game's log cannot be replayed
    PRIMARY KEY (player_id, game_id)
) WITHOUT ROWID;
