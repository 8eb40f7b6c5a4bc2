-- As it starts, a process of the first release creates chasqui.publish with six arguments unless it finds one. Beside the
-- one with eight, that would make every call ambiguous. So it is dropped again as that start commits, before anybody sees it.
CREATE FUNCTION "keep_one_publish"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        -- Every start tries to insert the installation's row. Only a row that changes can have a trigger wait for the commit.
        UPDATE chasqui.installation SET id = id;
    ELSIF to_regprocedure('chasqui.publish(text, text, anycompatible, text, text[], timestamptz, text, jsonb)') IS NOT NULL THEN
        DROP FUNCTION IF EXISTS chasqui.publish(text, text, anycompatible, text, text[], timestamptz);
    END IF;
    RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION "keep_one_publish" FROM PUBLIC;

CREATE TRIGGER "start_begins" BEFORE INSERT ON "installation" FOR EACH STATEMENT EXECUTE FUNCTION "keep_one_publish"();

CREATE CONSTRAINT TRIGGER "start_commits" AFTER UPDATE OF "id" ON "installation" DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
EXECUTE FUNCTION "keep_one_publish"();
