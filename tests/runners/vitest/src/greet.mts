import { getUser } from './api';

export default async (id: number) => `hello ${(await getUser(id)).name}`;
