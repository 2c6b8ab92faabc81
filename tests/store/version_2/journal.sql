BEGIN TRANSACTION;
CREATE TABLE earnings (
        character TEXT, rules TEXT, fight TEXT, players TEXT, rolls TEXT, at REAL, log TEXT, body BLOB,
        UNIQUE (character, rules, fight)
    );
INSERT INTO "earnings" VALUES('ann','statdice','16aa9b688ce0fadf','ann','ann=20 bob=1',1794686402.0,'chat.log','{"level":1,"exp":0,"damage":30}');
CREATE TABLE fights (
        id TEXT PRIMARY KEY, log TEXT, running INT, before_start INT, saved REAL, evening TEXT, head BLOB, summary BLOB
    );
INSERT INTO "fights" VALUES('16aa9b688ce0fadf','chat.log',0,0,1.79904224662028360367e+09,'2026-11-14','{"id":"16aa9b688ce0fadf","opening":{"type":"Chat","line":2,"time":"2026-11-14T20:00:02.000","at":1794686402.0,"who":"Ann","channel":"say","text":"!fight statdice Ann vs Bob","file":"chat.log","quote":"11/14 20:00:02.000  Ann says: !fight statdice Ann vs Bob","fingerprint":"11-14T20:00:02.000 Ann #113a45f0 0"},"terms":{"rules":"statdice","setup":{"entrants":[{"name":"Ann","side":0,"sheet":{"strength":20,"reaction":15,"stamina":15,"aura":10}},{"name":"Bob","side":1,"sheet":{"strength":20,"reaction":15,"stamina":15,"aura":10}}],"options":{},"game":{"limit":255,"roll":"/roll {sides}","plain_roll":{"100":"/roll"},"from_zero":false,"charset":"utf-8","unsafe":"|%{}","spaces_matter":true,"realms":true},"at":1794686402.0,"timed":true,"agreed":{}},"players":{"ann":["ann"],"bob":["bob"]}},"standing":{"declared_by":"ann"},"moves":[],"findings":[]}','{"title":"Ann vs Bob","fighters":[{"name":"Ann","character":"Ann","side":0,"hp":30,"max_hp":30,"hp_at_start":30,"health":"30/30","dealt":30,"crits":1,"exp":1,"sheet":{"strength":20,"reaction":15,"stamina":15,"aura":10}},{"name":"Bob","character":"Bob","side":1,"hp":0,"max_hp":30,"hp_at_start":30,"health":"0/30","out":true,"sheet":{"strength":20,"reaction":15,"stamina":15,"aura":10}}],"winners":["Ann"],"over":true,"result":"Ann wins!","rulings":[{"serial":2,"completed_by":2,"round":1,"sentences":["Ann 20 vs Bob 1.","Full and doubled!","Bob -40, 0/30.","Ann wins!","Ann +1 EXP, 1/50."],"parts":["((Ref: Ann 20 vs Bob 1. Full and doubled! Bob -40, 0/30. Ann wins! Ann +1 EXP, 1/50.))"],"damage":40,"verifiable":false,"rolls":[1,2],"acts":[{"who":"Ann","action":"attack","whom":"Bob","sums":[{"who":"Ann","purpose":"attack","total":20,"dice":"d20","natural":20,"faces":[20]},{"who":"Bob","purpose":"defence","total":1,"dice":"d15","natural":1,"faces":[1]},{"who":"Ann","purpose":"damage","total":40}]}],"hp_changes":[{"seat":1,"before":30,"after":0,"by":0}]}]}');
INSERT INTO "fights" VALUES('613fa0c41304358e','chat.log',1,0,1.79904224662781357765e+09,'2026-11-14','{"id":"613fa0c41304358e","opening":{"type":"ConsoleEvent","line":5,"time":"2026-11-14T20:00:05.000","at":1794686405.0190108,"who":"(host)","file":"chat.log","fingerprint":"console eec6d8044dd05458"},"terms":{"rules":"guild","sources":[{"name":"guild","text":"extends = \"hits\"\nrules.critical = 60\n"}],"setup":{"entrants":[{"name":"Cid","side":0,"sheet":{"class":"mage"},"condition":{}},{"name":"Dee","side":1,"sheet":{},"condition":{}}],"options":{},"game":{"limit":255,"roll":"/roll {sides}","plain_roll":{"100":"/roll"},"from_zero":false,"charset":"utf-8","unsafe":"|%{}","spaces_matter":true,"realms":true},"at":1794686405.0190108,"timed":true,"agreed":{}},"players":{"cid":["cid"],"dee":["dee"]}},"standing":{"declared_by":"(host)","host":"(host)","by_real_host":true,"adventure":""},"moves":[],"findings":[{"kind":"override","event":{"type":"ConsoleEvent","line":5,"time":"2026-11-14T20:00:05.000","at":1794686405.0190108,"who":"(host)","file":"chat.log","fingerprint":"console eec6d8044dd05458"},"who":"(host)","text":"(host), at the console: started Cid vs Dee.","routine":true,"serial":1}]}','{"title":"Cid vs Dee","fighters":[{"name":"Cid","character":"Cid","side":0,"hp":3,"max_hp":3,"hp_at_start":3,"health":"3/3","dealt":2,"crits":1,"sheet":{"class":"mage"}},{"name":"Dee","character":"Dee","side":1,"hp":1,"max_hp":3,"hp_at_start":3,"health":"1/3"}],"rounds":2}');
CREATE TABLE lines (
        number INTEGER PRIMARY KEY AUTOINCREMENT, fingerprint TEXT, fight TEXT, content TEXT, at REAL, log TEXT,
        stands_for TEXT, UNIQUE (fight, fingerprint, log)
    );
INSERT INTO "lines" VALUES(1,'11-14T20:00:02.000 Ann #113a45f0 0','16aa9b688ce0fadf','Ann #113a45f0',1794686402.0,'chat.log','11-14T20:00:02.000 Ann #113a45f0 0');
INSERT INTO "lines" VALUES(2,'11-14T20:00:03.000 Ann 1d1-20=20 0','16aa9b688ce0fadf','Ann 1d1-20=20',1794686403.0,'chat.log','11-14T20:00:03.000 Ann 1d1-20=20 0');
INSERT INTO "lines" VALUES(3,'11-14T20:00:04.000 Bob 1d1-15=1 0','16aa9b688ce0fadf','Bob 1d1-15=1',1794686404.0,'chat.log','11-14T20:00:04.000 Bob 1d1-15=1 0');
INSERT INTO "lines" VALUES(4,'console eec6d8044dd05458','613fa0c41304358e','console eec6d8044dd05458',1.79468640501901078224e+09,'chat.log','console eec6d8044dd05458');
INSERT INTO "lines" VALUES(6,'11-14T20:00:06.000 Cid 1d1-100=70 0','613fa0c41304358e','Cid 1d1-100=70',1794686406.0,'chat.log','11-14T20:00:06.000 Cid 1d1-100=70 0');
INSERT INTO "lines" VALUES(7,'11-14T20:00:07.000 Dee 1d1-100=20 0','613fa0c41304358e','Dee 1d1-100=20',1794686407.0,'chat.log','11-14T20:00:07.000 Dee 1d1-100=20 0');
INSERT INTO "lines" VALUES(8,'11-14T20:00:08.000 Cid 1d1-100=50 0','613fa0c41304358e','Cid 1d1-100=50',1794686408.0,'chat.log','11-14T20:00:08.000 Cid 1d1-100=50 0');
CREATE TABLE moves (
        fight TEXT, serial INT, line TEXT, body BLOB, PRIMARY KEY (fight, serial)
    ) WITHOUT ROWID;
INSERT INTO "moves" VALUES('16aa9b688ce0fadf',1,'Rolled 11-14T20:00:03.000 Ann 1d1-20=20 0','{"type":"Rolled","event":{"type":"Roll","line":3,"time":"2026-11-14T20:00:03.000","at":1794686403.0,"who":"Ann","dice":[20],"low":1,"high":20,"total":20,"verifiable":false,"file":"chat.log","quote":"11/14 20:00:03.000  Ann rolls 20 (1-20)","fingerprint":"11-14T20:00:03.000 Ann 1d1-20=20 0"},"serial":1,"seat":0,"dice":[1,20,1],"natural":20,"faces":[20],"why":"strength","verifiable":false}');
INSERT INTO "moves" VALUES('16aa9b688ce0fadf',2,'Rolled 11-14T20:00:04.000 Bob 1d1-15=1 0','{"type":"Rolled","event":{"type":"Roll","line":4,"time":"2026-11-14T20:00:04.000","at":1794686404.0,"who":"Bob","dice":[1],"low":1,"high":15,"total":1,"verifiable":false,"file":"chat.log","quote":"11/14 20:00:04.000  Bob rolls 1 (1-15)","fingerprint":"11-14T20:00:04.000 Bob 1d1-15=1 0"},"serial":2,"seat":1,"dice":[1,15,1],"natural":1,"faces":[1],"why":"reaction","verifiable":false}');
INSERT INTO "moves" VALUES('613fa0c41304358e',1,'Noted console eec6d8044dd05458','{"type":"Noted","event":{"type":"ConsoleEvent","line":5,"time":"2026-11-14T20:00:05.000","at":1794686405.0190108,"who":"(host)","file":"chat.log","fingerprint":"console eec6d8044dd05458"},"serial":1}');
INSERT INTO "moves" VALUES('613fa0c41304358e',2,'Rolled 11-14T20:00:06.000 Cid 1d1-100=70 0','{"type":"Rolled","event":{"type":"Roll","line":6,"time":"2026-11-14T20:00:06.000","at":1794686406.0,"who":"Cid","dice":[70],"low":1,"high":100,"total":70,"verifiable":false,"file":"chat.log","quote":"11/14 20:00:06.000  Cid rolls 70 (1-100)","fingerprint":"11-14T20:00:06.000 Cid 1d1-100=70 0"},"serial":2,"seat":0,"dice":[1,100,1],"natural":70,"faces":[70],"verifiable":false}');
INSERT INTO "moves" VALUES('613fa0c41304358e',3,'Rolled 11-14T20:00:07.000 Dee 1d1-100=20 0','{"type":"Rolled","event":{"type":"Roll","line":7,"time":"2026-11-14T20:00:07.000","at":1794686407.0,"who":"Dee","dice":[20],"low":1,"high":100,"total":20,"verifiable":false,"file":"chat.log","quote":"11/14 20:00:07.000  Dee rolls 20 (1-100)","fingerprint":"11-14T20:00:07.000 Dee 1d1-100=20 0"},"serial":3,"seat":1,"dice":[1,100,1],"natural":20,"faces":[20],"verifiable":false}');
INSERT INTO "moves" VALUES('613fa0c41304358e',4,'Rolled 11-14T20:00:08.000 Cid 1d1-100=50 0','{"type":"Rolled","event":{"type":"Roll","line":8,"time":"2026-11-14T20:00:08.000","at":1794686408.0,"who":"Cid","dice":[50],"low":1,"high":100,"total":50,"verifiable":false,"file":"chat.log","quote":"11/14 20:00:08.000  Cid rolls 50 (1-100)","fingerprint":"11-14T20:00:08.000 Cid 1d1-100=50 0"},"serial":4,"seat":0,"dice":[1,100,1],"natural":50,"faces":[50],"verifiable":false}');
CREATE TABLE records (kind TEXT, key TEXT, body TEXT NOT NULL, UNIQUE (kind, key));
INSERT INTO "records" VALUES('last log','','chat.log');
INSERT INTO "records" VALUES('game','chat.log','{"limit":255,"roll":"/roll {sides}","plain_roll":{"100":"/roll"},"from_zero":false,"charset":"utf-8","unsafe":"|%{}","spaces_matter":true,"realms":true}');
INSERT INTO "records" VALUES('people','chat.log','{"heard":{"cid":{"name":"Cid","minute":29911440,"rolled":true,"spoke":true},"ann":{"name":"Ann","minute":29911440,"rolled":true,"spoke":true},"bob":{"name":"Bob","minute":29911440,"rolled":true},"dee":{"name":"Dee","minute":29911440,"rolled":true}},"claims":{},"statements":{"cid":[{"figures":{"class":"mage"}}]},"spellings":{},"forms":{}}');
INSERT INTO "records" VALUES('carryover','chat.log','{"adventures":{"":{"characters":{"cid":{"name":"Cid","rules":"guild","max_hp":3,"condition":{},"full":{"nuke":1}},"dee":{"name":"Dee","rules":"guild","max_hp":3,"condition":{"lost":2}}}}},"kept":{},"earned":{"ann":{"statdice":{"progress":[[1,0],[1,1,10]]}},"bob":{"statdice":{}}}}');
INSERT INTO "records" VALUES('rolls','chat.log','{"waiting":{},"runs":{},"returning":{},"next_board":null,"told_to_join":{}}');
INSERT INTO "records" VALUES('brackets','chat.log','{"(host)":{"id":"16d0a87adbd608a7","opening":{"type":"ConsoleEvent","line":5,"time":"2026-11-14T20:00:05.000","at":1794686405.0184875,"who":"(host)","file":"chat.log","fingerprint":"console 2210aa730dfa272e"},"names":["Cid","Dee"],"rules":"guild","host":"(host)","by_real_host":true,"fights":{"cid|dee":"613fa0c41304358e"},"winners":{"cid|dee":""}}}');
INSERT INTO "records" VALUES('last action','chat.log','console eec6d8044dd05458');
INSERT INTO "records" VALUES('bracket','16d0a87adbd608a7','{"id":"16d0a87adbd608a7","opening":{"type":"ConsoleEvent","line":5,"time":"2026-11-14T20:00:05.000","at":1794686405.0184875,"who":"(host)","file":"chat.log","fingerprint":"console 2210aa730dfa272e"},"names":["Cid","Dee"],"rules":"guild","host":"(host)","by_real_host":true,"fights":{"cid|dee":"613fa0c41304358e"},"winners":{"cid|dee":""}}');
INSERT INTO "records" VALUES('party','1','{"id":"1","name":"The Wardens","members":["Ann","Bob"]}');
INSERT INTO "records" VALUES('encounter','2','{"id":"2","name":"The crypt","rules":"hits","party":"1"}');
CREATE TABLE results (
        character TEXT, fight TEXT, evening TEXT, name TEXT, won INT, lost INT, dealt INT, crits INT, exp INT,
        PRIMARY KEY (character, fight)
    ) WITHOUT ROWID;
INSERT INTO "results" VALUES('ann','16aa9b688ce0fadf','2026-11-14','Ann',1,0,30,1,1);
INSERT INTO "results" VALUES('bob','16aa9b688ce0fadf','2026-11-14','Bob',0,1,0,0,0);
CREATE INDEX fights_by_evening ON fights (evening);
CREATE INDEX results_by_fight ON results (fight);
CREATE INDEX running_fights ON fights (running) WHERE running = 1;
CREATE INDEX lines_by_content ON lines (content, at);
CREATE INDEX lines_by_log ON lines (log);
CREATE INDEX earnings_by_fight ON earnings (fight);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('lines',8);
COMMIT;
PRAGMA user_version = 2;
