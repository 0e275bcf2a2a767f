export const notes = ['Water the plants', 'Buy tea']
