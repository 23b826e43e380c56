// The build replaces this with the types that it generates from the tools' schemas.

export type Tools = Record<string, { input: object; data: unknown }>;
export type EditPlan = object;
