"use client";

import type { ReactNode } from "react";
import { DeliveryLog } from "./delivery-log";

export function DeliveriesScreen(): ReactNode {
  return <DeliveryLog fixed={{}} />;
}
