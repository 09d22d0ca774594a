export { catalogue, registerCatalogue } from "./catalogue.ts";
