CREATE INDEX "endpoint_tenant_id_deleted_at_id_idx" ON "endpoint"("tenant_id", "deleted_at", "id") WHERE (tenant_id IS NOT NULL);

DROP INDEX "endpoint_tenant_id_id_idx";
