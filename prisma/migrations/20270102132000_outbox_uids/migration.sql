ALTER TABLE "outbox" ADD COLUMN "uid" TEXT COLLATE "C", ADD COLUMN "metadata" JSON;

CREATE UNIQUE INDEX "outbox_tenant_id_uid_key" ON "outbox"("tenant_id", "uid") WHERE (uid IS NOT NULL);

-- A worker of the first release fans a row out without its uid and metadata. This adds them to the event as that worker
-- commits. A uid that another event has taken meanwhile is left out, as later workers leave it out.
CREATE FUNCTION "complete_relayed_event"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    v_uid TEXT;
BEGIN
    INSERT INTO chasqui.idempotency_key AS k (tenant_id, operation, key, fingerprint, result)
    SELECT tenant_id, 'publish_uid', OLD.uid, '-', id FROM chasqui.event WHERE id = OLD.event_id AND OLD.uid IS NOT NULL
    ON CONFLICT (tenant_id, operation, key) DO UPDATE SET result = excluded.result, created_at = excluded.created_at
        WHERE NOT EXISTS (SELECT FROM chasqui.event WHERE id = k.result COLLATE "C")
    RETURNING key INTO v_uid;
    UPDATE chasqui.event SET uid = v_uid, metadata = OLD.metadata WHERE id = OLD.event_id;
    RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION "complete_relayed_event" FROM PUBLIC;

-- Not for a worker that says it stores them itself, nor for chasqui.publish when it takes back its own row as a repeat.
CREATE CONSTRAINT TRIGGER "complete_relayed_event" AFTER DELETE ON "outbox" DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
WHEN (
    (OLD.uid IS NOT NULL OR OLD.metadata IS NOT NULL)
    AND coalesce(current_setting('chasqui.relays_uids', true), '') <> 'on'
    AND OLD.xid <> pg_current_xact_id()::text::bigint
)
EXECUTE FUNCTION "complete_relayed_event"();
