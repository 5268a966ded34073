//! How shop and blog systems spell the parts of a site that hold no knowledge, in English, Portuguese, Spanish,
//! French, German, Italian, Dutch, Romanian and Russian. Each list is split at white space.

pub const CART: &str = "cart carts shopping-cart basket checkout checkouts onepage order-received order-pay wishlist \
    carrinho sacola finalizar-compra lista-de-desejos carrito cesta lista-de-deseos panier commande commander \
    validation-de-la-commande warenkorb kasse zur-kasse wunschliste merkzettel carrello cassa winkelwagen winkelmand \
    winkelmandje afrekenen verlanglijst cos cos-de-cumparaturi cosul-meu finalizare finalizare-comanda korzina \
    oformlenie-zakaza корзина оформление-заказа";

pub const ACCOUNT: &str = "account accounts my-account myaccount login log-in logout log-out signin sign-in signout \
    sign-out signup sign-up register wp-login wp-signup lost-password forgot-password reset-password password-reset \
    password-recovery conta minha-conta entrar sair cadastro registar iniciar-sessao cuenta mi-cuenta iniciar-sesion \
    cerrar-sesion registrarse registro compte mon-compte connexion deconnexion se-connecter konto mein-konto \
    kundenkonto anmelden abmelden registrieren mio-account il-mio-account accedi registrati mijn-account inloggen \
    uitloggen registreren cont contul-meu autentificare inregistrare deconectare lichnyj-kabinet lichnyy-kabinet \
    lichniy-kabinet vhod vkhod registraciya registratsiya личныи-кабинет вход регистрация";

pub const SEARCH: &str = "search search-results searchresults catalogsearch filter filters busca buscar pesquisa \
    pesquisar filtro filtros busqueda recherche rechercher filtre filtres suche suchen suchergebnisse cerca ricerca \
    filtri zoeken zoekresultaten cautare cauta filtru poisk поиск фильтр";

pub const FEEDS: &str = "feed feeds rss rss2 atom";

pub const TAGS: &str = "tag tags tagged product-tag etiqueta etiquetas etiqueta-produto produto-tag \
    etiqueta-producto etiquette etiquettes mot-cle etiquette-produit schlagwort schlagworte produkt-schlagwort \
    tag-prodotto eticheta etichete eticheta-produs metka metki teg метка метки тег теги";

pub const CATEGORIES: &str = "category categories product-category categoria categorias categoria-produto \
    categoria-producto categorie categorie-produit kategorie kategorien produkt-kategorie categoria-prodotto \
    categorieen product-categorie categorii categorie-produs kategoriya kategorii rubrika категория категории рубрика";

/// These name categories only at the start of a path, and with a name after them.
pub const LEADING_CATEGORIES: &str = "collections";

pub const ADMINISTRATION: &str = "admin administrator wp-admin wp-json wp-includes xmlrpc cgi-bin cdn-cgi bitrix \
    typo3 administrador administrateur amministratore beheer adminka админка";

/// These name a product page only with a name after them: `/product` alone presents what a company makes.
pub const PRODUCTS: &str = "product products product-page produto produtos producto productos produit produits \
    produkt produkte prodotto prodotti producten produs produse tovar tovary товар товары";

pub const SEARCH_PARAMETERS: &str = "s q query search search-query keyword keywords filter filters sort sortby \
    sort-by orderby order-by min-price max-price";
pub const CART_PARAMETERS: &str = "add-to-cart add-to-wishlist remove-item";
/// Their value is a path: `index.php?route=checkout/cart`.
pub const ROUTE_PARAMETERS: &str = "route controller";
/// They say where a visitor came from, and never change the page.
pub const TRACKING_PARAMETERS: &str = "gclid gbraid wbraid fbclid msclkid yclid srsltid mc_cid mc_eid _ga _gl \
    phpsessid jsessionid replytocom";

pub const SCRIPT_EXTENSIONS: &str = "php asp aspx jsp cfm";
pub const FEED_EXTENSIONS: &str = "rss atom";
pub const FILE_EXTENSIONS: &str = "jpg jpeg png gif webp avif svg ico bmp tif tiff heic psd eps pdf doc docx xls \
    xlsx ppt pptx odt ods odp rtf csv epub txt ics vcf zip rar 7z tar gz tgz bz2 xz zst exe msi dmg apk deb rpm iso \
    bin jar whl css js mjs map json xml wasm woff woff2 ttf otf eot mp3 wav ogg flac m4a mp4 m4v mov avi mkv webm wmv";

pub fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
