//! Wording that stands in for a page's content: "enable JavaScript", cookie notices, "not found", "subscribe".

const SCRIPT_DEMANDS: &str = "enable|disable|requir|need|turn on|support|activ|aktivier|habilit|ativ|abilit|attiv|\
    inschakel|benötig|necesit|nécessit|włącz|включ|有効|启用|啟用|활성|تفعيل|without";
const WAITING: &str = "loading|please wait|redirecting|you are being redirected|you will be redirected|if you are not redirected|\
    wird geladen|lädt|chargement|cargando|carregando|caricamento|laden|загрузка|読み込み中|加载中";
const COOKIES: &str = "cookie|ciasteczk|çerez|куки|クッキー|쿠키|ملفات تعريف الارتباط|your privacy|ihre privatsphäre|\
    votre vie privée|tu privacidad|sua privacidade|tua privacy|and our partners|und unsere partner|et nos partenaires";
const CONSENTING: &str = "accept|consent|agree|we use|uses cookies|use cookies|we value|we care|reject|personal data|\
    akzeptier|zustimm|einwillig|verwende|nutzen|utilis|utiliz|acept|usamos|usa cookies|aceit|accett|akkoord|gebruik|\
    folos|zgod|używ|kabul|kullan|соглас|использу|同意|使用|동의|사용|نستخدم|موافق";
const NOT_FOUND: &str = "not found|n't be found|not be found|n't find|not find|page doesn't exist|page does not exist|\
    no longer exists|no longer available|nothing found|page is missing|page unavailable|nicht gefunden|existiert nicht|\
    introuvable|non trouvée|n'existe pas|no encontrad|no se encontr|no se ha encontrado|no existe|não encontrad|\
    não foi encontrad|não existe|non trovat|non esiste|niet gevonden|bestaat niet|nu a fost găsit|negăsit|\
    nie znaleziono|nie została znaleziona|hittades inte|bulunamadı|не найден|не существует|не знайден|見つかりません|\
    未找到|不存在|找不到|찾을 수 없|غير موجودة|לא נמצא";
const SUBSCRIBE: &str = "subscribe to continue|subscribe to read|subscribe to keep reading|subscribe to unlock|\
    subscribe now to|to continue reading|to keep reading|to read the full|to read the rest|subscribers only|\
    for subscribers|for paid subscribers|for paying subscribers|already a subscriber|free article|to unlock this|\
    exclusive to subscribers|for members only|weiterlesen mit|um weiterzulesen|nur für abonnenten|bereits abonnent|\
    schon abonnent|réservé aux abonnés|réservée aux abonnés|déjà abonné|pour lire la suite|para seguir leyendo|\
    para continuar leyendo|para suscriptores|ya eres suscriptor|para assinantes|para continuar lendo|já é assinante|\
    riservato agli abbonati|per continuare a leggere|già abbonato|voor abonnees|om verder te lezen|al abonnee|\
    pentru abonați|dla prenumeratorów|для подписчиков|доступен по подписке|有料会員|会員限定|订阅后|付费阅读|구독자 전용|للمشتركين";

/// Text made ready for matching.
pub struct Wording(String);

impl Wording {
    pub fn of(text: &str) -> Self {
        Self(text.to_lowercase().replace('’', "'"))
    }

    fn has(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.contains(phrase))
    }

    pub fn asks_for_scripts(&self) -> bool {
        self.0.len() < 400 && self.0.contains("javascript") && self.has(SCRIPT_DEMANDS)
    }

    pub fn asks_to_wait(&self) -> bool {
        let is_brief =
            |phrase: &str| self.0.len() < phrase.len() * 2 + 16 || phrase.contains("redirect");
        self.0.len() < 160
            && WAITING
                .split('|')
                .any(|phrase| self.0.starts_with(phrase) && is_brief(phrase))
    }

    pub fn asks_for_consent(&self) -> bool {
        self.has(COOKIES) && self.has(CONSENTING)
    }

    pub fn asks_to_subscribe(&self) -> bool {
        self.0.len() < 600 && self.has(SUBSCRIBE)
    }

    /// A title or heading of which one part says little more than "not found".
    pub fn says_not_found(&self) -> bool {
        const ABOUT: &str = "how |what |why |fix|guide|mean|module|command|wie |was |comment |cómo |como |come |qué ";
        let is_verdict = |part: &str| {
            let part = Wording(part.trim().to_owned());
            let bare = ["error", "erreur", "erro", "fehler", "oops"]
                .iter()
                .fold(part.0.clone(), |rest, w| rest.replace(w, ""));
            bare.trim_matches(|c: char| !c.is_alphanumeric()) == "404"
                || (part.0.chars().count() <= 70 && part.has(NOT_FOUND))
        };
        !self.has(ABOUT)
            && self
                .0
                .replace(" - ", "|")
                .split(['|', '–', '—', '·'])
                .any(is_verdict)
    }
}
