export * from '../model/versions';
