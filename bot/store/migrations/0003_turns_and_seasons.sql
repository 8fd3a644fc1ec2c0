-- Turns, the channel that a thread is in, timed and weekly events, and seasons.

-- How often a game's clock has been started afresh.
ALTER TABLE games ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;

-- What has been done about a player whom an unfinished game is waiting for. A row is added when
-- there is something to store, and is in force while its number is the game's `turn`.
CREATE TABLE turns (
    game_id INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    first_called_at REAL,
    called_at REAL, -- NULL again if they have to be called again
    reminders INTEGER NOT NULL DEFAULT 0,
    late INTEGER NOT NULL DEFAULT 0, -- their time is up, and may be claimed
    PRIMARY KEY (game_id, number, seat)
) WITHOUT ROWID;
-- A waiting pairing gets no row, so its players are called again, and have all their time.
INSERT INTO turns
SELECT id, 0, seat, call, call, reminders,
       (club_id = 0 OR ifnull(call + grace <= heartbeat, FALSE))
           AND EXISTS (SELECT 1 FROM posts WHERE game_id = called.id AND kind = 'claim' AND NOT stale)
FROM (SELECT id, club_id, seat, reminders, iif(called_at >= due_at, called_at, NULL) AS call,
             CASE pace WHEN 'brisk' THEN 60 WHEN 'live' THEN 120 ELSE 3600 END AS grace,
             (SELECT CAST(value AS REAL) FROM notes WHERE name = 'heartbeat') AS heartbeat
      FROM games JOIN seats ON game_id = id WHERE wake_at IS NOT NULL AND status = 'playing') called;
ALTER TABLE games DROP COLUMN reminders;
ALTER TABLE seats DROP COLUMN called_at;

-- For `cribbage-bot status`: when a game last moved, which unlike `moved_at` no downtime shifts, and
-- since when a post has been owed.
ALTER TABLE games ADD COLUMN played_at REAL;
UPDATE games SET played_at = moved_at WHERE wake_at IS NOT NULL;
ALTER TABLE posts ADD COLUMN owed_at REAL;
UPDATE posts SET owed_at = ifnull((SELECT value FROM notes WHERE name = 'heartbeat'), strftime('%s'));

-- The sweep looks at each waiting pairing at once. No game is called off without two days' warning.
UPDATE games
SET wake_at = min(
        wake_at, iif(status = 'challenge' AND challenger IS NULL, due_at, moved_at + 12 * 86400)
    ),
    moved_at = max(
        moved_at,
        ifnull((SELECT CAST(value AS REAL) FROM notes WHERE name = 'heartbeat'), 0) - 12 * 86400
    )
WHERE wake_at IS NOT NULL;

-- A match's next game is announced by its own post, which waits for the last game's result.
UPDATE posts SET game_id = about, kind = 'pairing', about = 0,
                 stale = (SELECT status != 'challenge' FROM games WHERE id = about)
WHERE kind = 'next game';
CREATE INDEX endings_owed ON posts (game_id) WHERE kind IN ('result', 'called off');

-- Where a game goes on if its thread is deleted or locked. NULL if it is in no thread.
ALTER TABLE games ADD COLUMN parent_id INTEGER;
UPDATE games
SET parent_id = (
    SELECT channel_id FROM posts
    WHERE game_id = games.id AND kind = 'anchor' AND message_id = games.channel_id
)
WHERE id IN (SELECT game_id FROM posts WHERE kind = 'anchor');

-- The start that was first announced, and when the entrants were told that it was near.
ALTER TABLE events ADD COLUMN planned_at REAL NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN called_at REAL;
-- Since when its channel has been deleted, or closed to the bot.
ALTER TABLE events ADD COLUMN stranded_at REAL;
UPDATE events SET planned_at = closes_at;
UPDATE events SET wake_at = closes_at - 15 * 60 WHERE stage = 'sign-up' AND starts_itself;
CREATE INDEX unfinished_events ON events (id) WHERE stage IN ('sign-up', 'running');

-- The messages that a ruling on a finished event has to correct.
ALTER TABLE events ADD COLUMN podium_id INTEGER;
ALTER TABLE events ADD COLUMN last_bracket_id INTEGER;
-- JSON: bot.model.ruling.Effect, which holds no more of anyone than their player id.
ALTER TABLE rulings ADD COLUMN effect TEXT NOT NULL DEFAULT '{}';
CREATE INDEX rulings_by_event ON rulings (event_id);

-- A mark's fifth field says that a forfeit was no no-show. That is so if the pairing's last ruling
-- was a forfeit. Which game a drop cut short was not stored, so a dropped player is excused them all.
UPDATE pairings
SET marks = json_insert(
    marks,
    '$[0][#]', json_extract(marks, '$[0][3]') AND (ruled OR first IN (
        SELECT first FROM rulings WHERE event_id = pairings.event_id AND act LIKE 'dropped%')),
    '$[1][#]', json_extract(marks, '$[1][3]') AND (ruled OR second IN (
        SELECT first FROM rulings WHERE event_id = pairings.event_id AND act LIKE 'dropped%'))
)
FROM (
    SELECT event_id AS id, number AS ruled_number, ifnull((
        SELECT act LIKE '%forfeited' FROM rulings
        WHERE event_id = settled.event_id
              AND first IN (settled.first, settled.second)
              AND second IN (settled.first, settled.second)
        ORDER BY rulings.id DESC LIMIT 1), FALSE) AS ruled
    FROM pairings AS settled WHERE marks IS NOT NULL
)
WHERE event_id = id AND number = ruled_number;

-- An event in which no game was started has no winner, and adds nothing to a season.
UPDATE entrants SET place = NULL, card_points = NULL, won = NULL
WHERE NOT EXISTS (SELECT 1 FROM games WHERE event_id = entrants.event_id AND salt IS NOT NULL);

-- A person's last tries at the daily problem, in whichever club they made them: their latest, and
-- that of the day before it. Forgetting deletes them.
CREATE TABLE new_daily_tries (
    user_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    club_id INTEGER NOT NULL,
    throw TEXT NOT NULL,
    solved INTEGER NOT NULL,
    streak INTEGER NOT NULL, -- how many tries it has, each within 48 hours of the last
    solved_in_streak INTEGER NOT NULL,
    made_at REAL NOT NULL,
    PRIMARY KEY (user_id, day)
) WITHOUT ROWID;
-- The time of an older try is not known. It is taken as the end of its day, which breaks no streak.
INSERT INTO new_daily_tries SELECT *, (day + 1) * 86400 FROM daily_tries;
DROP TABLE daily_tries;
ALTER TABLE new_daily_tries RENAME TO daily_tries;
CREATE INDEX daily_tries_by_day ON daily_tries (day);

-- A server's time zone, by its IANA name.
CREATE TABLE time_zones (
    club_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);

ALTER TABLE events ADD COLUMN role_id INTEGER; -- the role that it pings
-- JSON: bot.model.weekly.Weekly. Only the newest event of a series has it.
ALTER TABLE events ADD COLUMN weekly TEXT;
ALTER TABLE events ADD COLUMN seeded INTEGER NOT NULL DEFAULT 0; -- how many players are seeded
ALTER TABLE events ADD COLUMN started_at REAL;
UPDATE events SET started_at = ended_at WHERE stage = 'finished';

-- A server's first season has no row.
CREATE TABLE seasons (
    club_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    started_at REAL NOT NULL,
    PRIMARY KEY (club_id, number)
) WITHOUT ROWID;
ALTER TABLE results ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
ALTER TABLE events ADD COLUMN season INTEGER; -- NULL until it is first over
UPDATE events SET season = 1 WHERE ended_at IS NOT NULL;
INSERT INTO standings (club_id, book, player_id, tally)
SELECT club_id, 'season 1', player_id, tally FROM standings WHERE book = 'rated';
INSERT INTO gains (player_id, book, gain)
SELECT player_id, 'season 1', sum(gain) FROM gains GROUP BY player_id;

-- Running sums of the entrants of finished nights, in the books of all time, a month and a season.
CREATE TABLE night_totals (
    club_id INTEGER NOT NULL,
    book TEXT NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players,
    card_points INTEGER NOT NULL,
    nights INTEGER NOT NULL,
    won INTEGER NOT NULL,
    PRIMARY KEY (club_id, book, player_id)
) WITHOUT ROWID;
INSERT INTO night_totals
SELECT club_id, book.value, player_id, sum(card_points), count(*), sum(won)
FROM events JOIN entrants ON event_id = events.id, json_each(json_array(
    'rated', 'season 1', strftime('rated %Y-%m', CAST(ended_at AS INTEGER), 'unixepoch'))) AS book
WHERE stage = 'finished' AND card_points IS NOT NULL GROUP BY 1, 2, 3;
