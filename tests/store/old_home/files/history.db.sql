BEGIN TRANSACTION;
CREATE TABLE releases (id INTEGER PRIMARY KEY, made_at TEXT NOT NULL, key_fingerprint TEXT NOT NULL, scope TEXT NOT NULL, levels TEXT NOT NULL);
INSERT INTO "releases" VALUES(1,'2026-12-30T04:22:19+00:00','6705099a5b1af2ec','','{"age": null, "gender": null, "city": null}');
INSERT INTO "releases" VALUES(2,'2026-12-30T04:22:25+00:00','5b7afd3e02fe04cc','acme','{"age": null, "gender": null, "city": null}');
COMMIT;
