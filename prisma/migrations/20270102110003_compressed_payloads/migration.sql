-- PostgreSQL compresses a row only if it is over 2 KB, so a shorter one is padded. The low target then has both the padding
-- and the payload compressed, and MAIN keeps them in the row unless it would not fit on a page. Stored rows are not touched.
ALTER TABLE "event" ADD COLUMN "padding" TEXT;

ALTER TABLE "event" SET (toast_tuple_target = 128), ALTER "padding" SET STATISTICS 0,
    ALTER "id" SET STORAGE MAIN, ALTER "tenant_id" SET STORAGE MAIN, ALTER "type" SET STORAGE MAIN,
    ALTER "channels" SET STORAGE MAIN, ALTER "uid" SET STORAGE MAIN, ALTER "payload" SET STORAGE MAIN,
    ALTER "padding" SET STORAGE MAIN;

DO $$
BEGIN
    ALTER TABLE "event" ALTER "padding" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- A server built without lz4 keeps its own, slower method.
END $$;
