import Database from 'better-sqlite3';

export const cache = new Database('/data/cache.db');
cache.pragma('journal_mode = WAL');
cache.exec('CREATE TABLE IF NOT EXISTS sizes (id TEXT PRIMARY KEY, width INTEGER, height INTEGER)');
