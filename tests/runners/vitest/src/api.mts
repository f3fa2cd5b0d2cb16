export const getUser = async (id: number) => ({ id, name: 'real' });
