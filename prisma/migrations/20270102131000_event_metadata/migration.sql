-- MAIN keeps it in the row, as the table's other columns are. Stored rows are not touched.
ALTER TABLE "event" ADD COLUMN "metadata" JSON;
ALTER TABLE "event" ALTER "metadata" SET STORAGE MAIN, ALTER "metadata" SET STATISTICS 0;
