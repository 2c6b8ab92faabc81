BEGIN TRANSACTION;
CREATE TABLE records (kind TEXT, key TEXT, body TEXT NOT NULL, UNIQUE (kind, key));
INSERT INTO "records" VALUES('Entry','11-14T20:00:02.000 1/15 1 statdice bob','{"key":"11-14T20:00:02.000 1/15 1 statdice bob","cues":["11-14T20:00:02.000 1/15 1","11-14T20:00:01.000 20/20 1"],"character":"bob","rules":"statdice","roster":"roster.toml","sheet":{"strength":20,"reaction":15,"stamina":15,"aura":10},"before":{},"after":{"progress":[[1,0],[1,0,0]]}}');
INSERT INTO "records" VALUES('Entry','11-14T20:00:02.000 1/15 1 statdice ann','{"key":"11-14T20:00:02.000 1/15 1 statdice ann","cues":["11-14T20:00:02.000 1/15 1","11-14T20:00:01.000 20/20 1"],"character":"ann","rules":"statdice","roster":"roster.toml","sheet":{"strength":20,"reaction":15,"stamina":15,"aura":10},"before":{},"after":{"progress":[[1,0],[1,1,10]]}}');
INSERT INTO "records" VALUES('Filed','8e64425ff1691fb1','{"key":"8e64425ff1691fb1","cue":"11-14T20:00:02.000 1/15 1","lines":0,"seconds":0.0,"who":"Host","verb":"set","args":"Ann hp=7","scope":"11-14T20:00:02.000 1/15 1 statdice ann","rules":"statdice"}');
INSERT INTO "records" VALUES('Place','chat.log','{"key":"chat.log","since":1794686400.0}');
COMMIT;
PRAGMA user_version = 1;
